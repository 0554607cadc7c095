package basalt.simulation.work;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * What clients did to lists that only grow, by unique numbers. The final lists give the order of
 * writes, and each read its place in that. So every dependency between two operations is known, and
 * the history is serializable if they form no cycle. Jepsen's Elle works in this way.
 */
final class AppendHistory {
  enum Outcome {
    UNKNOWN,
    DONE,
    FAILED
  }

  record Access(String key, List<Long> numbers) {}

  /** A transaction, or a plain call. */
  final class Operation {
    final boolean isPlain;
    final long start = ++time;
    final List<Access> reads = new ArrayList<>();
    final Map<String, List<Long>> appends = new LinkedHashMap<>();
    long end = Long.MAX_VALUE;
    Outcome outcome = Outcome.UNKNOWN;

    private Operation(boolean isPlain) {
      this.isPlain = isPlain;
    }

    /** Returns the number to append. */
    long append(String key) {
      appends.computeIfAbsent(key, absent -> new ArrayList<>()).add(++time);
      return time;
    }

    void read(String key, List<Long> list) {
      List<Long> own = appends.getOrDefault(key, List.of());
      int others = Math.max(0, list.size() - own.size());
      assertThat(list.subList(others, list.size()))
          .as("%s sees its own writes", this)
          .isEqualTo(own);
      reads.add(new Access(key, list.subList(0, others)));
    }

    void end(Outcome known) {
      outcome = known;
      end = ++time;
    }

    @Override
    public String toString() {
      return "%s %d-%d %s%s read %s"
          .formatted(isPlain ? "call" : "transaction", start, end, outcome, appends, reads);
    }
  }

  private final List<Operation> operations = new ArrayList<>();
  private long time;

  Operation begin(boolean isPlain) {
    operations.add(new Operation(isPlain));
    return operations.get(operations.size() - 1);
  }

  void check(Map<String, List<Long>> lists) {
    Map<Long, Operation> writers = new HashMap<>();
    for (Operation one : operations) {
      Set<Boolean> present = new HashSet<>();
      one.appends.forEach(
          (key, numbers) ->
              numbers.forEach(
                  number -> present.add(lists.getOrDefault(key, List.of()).contains(number))));
      assertThat(present).as("what is there of %s", one).hasSizeLessThan(2);
      assertThat(one.outcome)
          .as("%s, of which there is %s", one, present)
          .isNotEqualTo(
              present.isEmpty() ? null : present.contains(true) ? Outcome.FAILED : Outcome.DONE);
      if (present.contains(true)) {
        one.appends
            .values()
            .forEach(numbers -> numbers.forEach(number -> writers.put(number, one)));
      }
    }
    lists
        .values()
        .forEach(list -> assertThat(list).doesNotHaveDuplicates().allMatch(writers::containsKey));
    // A snapshot that is being taken may reach one node before another, and so see the later of
    // two plain writes without the earlier.
    requireNoCycle(operations, lists, writers, later -> !later.isPlain);
    Set<Operation> writing = new HashSet<>(writers.values());
    requireNoCycle(
        operations.stream().filter(one -> one.isPlain || writing.contains(one)).toList(),
        lists,
        writers,
        later -> true);
  }

  /** Takes which operations must come after all that had ended before they began. */
  private static void requireNoCycle(
      List<Operation> all,
      Map<String, List<Long>> lists,
      Map<Long, Operation> writers,
      Predicate<Operation> keepsTime) {
    Map<Operation, Set<Operation>> after = new LinkedHashMap<>();
    all.forEach(
        one ->
            after.put(
                one,
                all.stream()
                    .filter(later -> one.end < later.start && keepsTime.test(later))
                    .collect(Collectors.toCollection(LinkedHashSet::new))));
    for (List<Long> list : lists.values()) {
      for (int i = 1; i < list.size(); i++) {
        after.get(writers.get(list.get(i - 1))).add(writers.get(list.get(i)));
      }
    }
    for (Operation one : all) {
      for (Access read : one.reads) {
        List<Long> list = lists.getOrDefault(read.key, List.of());
        int seen = read.numbers.size();
        assertThat(read.numbers)
            .as("a read of %s", one)
            .isEqualTo(list.subList(0, Math.min(seen, list.size())));
        if (seen > 0) {
          after.get(writers.get(list.get(seen - 1))).add(one);
        }
        if (seen < list.size()) {
          after.get(one).add(writers.get(list.get(seen)));
        }
      }
    }
    Set<Operation> visited = new HashSet<>();
    all.forEach(one -> visit(one, after, visited, new LinkedHashSet<>()));
  }

  private static void visit(
      Operation one,
      Map<Operation, Set<Operation>> after,
      Set<Operation> visited,
      Set<Operation> path) {
    if (path.contains(one)) {
      throw new AssertionError(
          path.stream()
              .dropWhile(step -> step != one)
              .map(Operation::toString)
              .collect(Collectors.joining("\n", "A cycle of dependencies:\n", "")));
    }
    if (visited.add(one)) {
      path.add(one);
      after.get(one).stream()
          .filter(next -> next != one)
          .forEach(next -> visit(next, after, visited, path));
      path.remove(one);
    }
  }
}
