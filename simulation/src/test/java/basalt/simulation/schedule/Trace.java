package basalt.simulation.schedule;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;

/** The history of one simulation: its events, and a hash of those and of every turn. */
public final class Trace {
  private record Event(long nanos, String text) {}

  private final LongSupplier clock;
  private final List<Event> events = new ArrayList<>();
  private final List<String> stacks = new ArrayList<>();
  private long hash;
  private boolean isClosed;

  Trace(LongSupplier clock) {
    this.clock = clock;
  }

  public void add(String text) {
    if (!isClosed) {
      events.add(new Event(clock.getAsLong(), text));
      mix(text.hashCode());
    }
  }

  /** Makes a value part of the hash. */
  public void mix(long value) {
    if (!isClosed) {
      hash = Long.rotateLeft((hash ^ value) * 0x9e3779b97f4a7c15L, 29);
    }
  }

  void close() {
    isClosed = true;
  }

  public long hash() {
    return hash;
  }

  /** Returns the events, each after its simulated time in microseconds. */
  public List<String> lines() {
    return events.stream().map(event -> event.nanos() / 1000 + " " + event.text()).toList();
  }

  void addStack(String thread, StackTraceElement[] frames) {
    List<String> own =
        Arrays.stream(frames)
            .map(frame -> "\n\tat " + frame)
            .filter(frame -> frame.contains("basalt."))
            .toList();
    if (own.stream().anyMatch(frame -> !frame.contains("basalt.simulation."))) {
      stacks.add(thread + String.join("", own));
    }
  }

  /** After a failure, returns where each thread was that ran Basalt's code. */
  public List<String> stacks() {
    return stacks;
  }
}
