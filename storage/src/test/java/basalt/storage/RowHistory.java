package basalt.storage;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What clients asked of each row and were told, and whether one order of all that explains it.
 * Every attempt is an operation of its own. One that got no answer may happen at any later time, or
 * never.
 */
public final class RowHistory {
  public static final long NEVER = Long.MAX_VALUE;

  /** The value of a row before its first write. */
  public static final long EMPTY = 0;

  /** The value after a write that nobody read. */
  private static final long UNSEEN = -1;

  public enum Kind {
    READ,
    /** Each writes a value of its own. */
    WRITE,
    /** Writes the value if the row has the expected one. */
    SWAP,
    /** A swap that was told that the row has not. */
    REFUSED_SWAP,
    /** Adds 1, and returns the sum. A row that is counted is otherwise only read. */
    COUNT
  }

  public record Operation(Kind kind, long expected, long value, long start, long end) {}

  private record State(long value, Set<Operation> early) {}

  private final Map<String, Queue<Operation>> rows = new ConcurrentHashMap<>();

  public void add(String row, Operation operation) {
    rows.computeIfAbsent(row, absent -> new ConcurrentLinkedQueue<>()).add(operation);
  }

  public long count(Predicate<Operation> which) {
    return rows.values().stream().flatMap(Queue::stream).filter(which).count();
  }

  /** Returns the first contradiction in each row that has one. */
  public List<String> violations() {
    List<String> violations = new ArrayList<>();
    new TreeMap<>(rows)
        .forEach(
            (row, recorded) -> {
              List<Operation> operations = List.copyOf(recorded);
              (operations.stream().anyMatch(one -> one.kind() == Kind.COUNT)
                      ? checkCounter(operations)
                      : checkRegister(operations))
                  .ifPresent(
                      operation -> violations.add("No order explains " + operation + " on " + row));
            });
    return violations;
  }

  private record Event(long time, boolean isEnd, Operation operation) {}

  private static List<Event> events(List<Operation> operations) {
    return operations.stream()
        .flatMap(
            one -> Stream.of(new Event(one.start(), false, one), new Event(one.end(), true, one)))
        .filter(event -> event.time() != NEVER)
        .sorted(Comparator.comparingLong(Event::time).thenComparing(Event::isEnd))
        .toList();
  }

  /** No sum comes twice, none is below one returned earlier, and none is above the counts begun. */
  private static Optional<Operation> checkCounter(List<Operation> operations) {
    Map<Operation, Long> floors = new IdentityHashMap<>();
    Set<Long> sums = new HashSet<>();
    long highest = 0;
    long begun = 0;
    for (Event event : events(operations)) {
      Operation one = event.operation();
      int step = one.kind() == Kind.COUNT ? 1 : 0;
      if (!event.isEnd()) {
        floors.put(one, highest + step);
        begun += step;
      } else if (one.value() < floors.remove(one)
          || one.value() > begun
          || (step == 1 && !sums.add(one.value()))) {
        return Optional.of(one);
      } else {
        highest = Math.max(highest, one.value());
      }
    }
    return Optional.empty();
  }

  /**
   * Keeps every state that the row may be in, each with the open operations that have happened in
   * it. An unanswered write counts as answered when its value was first read. One that nobody read
   * can only matter as the reason why a swap was refused.
   */
  private static Optional<Operation> checkRegister(List<Operation> operations) {
    Map<Long, Long> firstRead = new HashMap<>();
    operations.stream()
        .filter(one -> one.kind() == Kind.READ)
        .forEach(one -> firstRead.merge(one.value(), one.end(), Math::min));
    List<Operation> certain = new ArrayList<>();
    long firstUnseen = NEVER;
    for (Operation one : operations) {
      long end = one.end() == NEVER ? firstRead.getOrDefault(one.value(), NEVER) : one.end();
      if (end == NEVER) {
        firstUnseen = Math.min(firstUnseen, one.start());
      } else if (end < one.start()) {
        return Optional.of(one);
      } else {
        certain.add(new Operation(one.kind(), one.expected(), one.value(), one.start(), end));
      }
    }
    Set<State> states = Set.of(new State(EMPTY, Set.of()));
    Set<Operation> open = new HashSet<>();
    for (Event event : events(certain)) {
      if (event.isEnd()) {
        states = finish(states, open, event.operation(), firstUnseen < event.time());
        open.remove(event.operation());
        if (states.isEmpty()) {
          return Optional.of(event.operation());
        }
      } else {
        open.add(event.operation());
      }
    }
    return Optional.empty();
  }

  /** Lets open operations happen in every order, up to the one that ends now. */
  private static Set<State> finish(
      Set<State> from, Set<Operation> open, Operation ending, boolean mayBeUnseen) {
    Set<State> reached = new HashSet<>(from);
    Deque<State> unexplored = new ArrayDeque<>(from);
    Set<State> finished = new HashSet<>();
    while (!unexplored.isEmpty()) {
      State state = unexplored.pop();
      if (state.early().contains(ending)) {
        finished.add(
            new State(
                state.value(),
                state.early().stream()
                    .filter(one -> !one.equals(ending))
                    .collect(Collectors.toSet())));
        continue;
      }
      for (Operation next : open) {
        OptionalLong value =
            state.early().contains(next)
                ? OptionalLong.empty()
                : after(state.value(), next, mayBeUnseen);
        if (value.isPresent()) {
          State successor =
              new State(
                  value.getAsLong(),
                  Stream.concat(state.early().stream(), Stream.of(next))
                      .collect(Collectors.toSet()));
          if (reached.add(successor)) {
            unexplored.push(successor);
          }
        }
      }
    }
    return finished;
  }

  private static OptionalLong after(long value, Operation operation, boolean mayBeUnseen) {
    boolean isPossible =
        switch (operation.kind()) {
          case READ -> value == operation.value();
          case SWAP -> value == operation.expected();
          case REFUSED_SWAP -> value != operation.expected() || mayBeUnseen;
          case WRITE, COUNT -> true;
        };
    if (!isPossible) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(
        operation.kind() != Kind.REFUSED_SWAP
            ? operation.value()
            : value == operation.expected() ? UNSEEN : value);
  }
}
