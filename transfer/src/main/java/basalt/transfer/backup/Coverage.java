package basalt.transfer.backup;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/**
 * A set of moments.
 *
 * @param spans in order, none empty, and no two touching
 */
record Coverage(List<Span> spans) {
  private static final int MAX_SHOWN = 10;

  /** The milliseconds from one to another, both included. */
  record Span(long fromMillis, long untilMillis) {
    @Override
    public String toString() {
      Instant from = Instant.ofEpochMilli(fromMillis);
      return fromMillis == untilMillis
          ? from.toString()
          : from + " to " + Instant.ofEpochMilli(untilMillis);
    }
  }

  Coverage {
    List<Span> joined = new ArrayList<>();
    spans.stream()
        .filter(span -> span.fromMillis <= span.untilMillis)
        .sorted(Comparator.comparingLong(Span::fromMillis))
        .forEach(
            span -> {
              int last = joined.size() - 1;
              if (last < 0 || joined.get(last).untilMillis < span.fromMillis - 1) {
                joined.add(span);
              } else if (joined.get(last).untilMillis < span.untilMillis) {
                joined.set(last, new Span(joined.get(last).fromMillis, span.untilMillis));
              }
            });
    spans = List.copyOf(joined);
  }

  static Coverage of(long fromMillis, long untilMillis) {
    return new Coverage(List.of(new Span(fromMillis, untilMillis)));
  }

  boolean contains(long millis) {
    return spans.stream().anyMatch(span -> span.fromMillis <= millis && millis <= span.untilMillis);
  }

  OptionalLong latest() {
    return spans.stream().mapToLong(Span::untilMillis).max();
  }

  Coverage intersect(Coverage other) {
    List<Span> common = new ArrayList<>();
    for (Span one : spans) {
      for (Span another : other.spans) {
        common.add(
            new Span(
                Math.max(one.fromMillis, another.fromMillis),
                Math.min(one.untilMillis, another.untilMillis)));
      }
    }
    return new Coverage(common);
  }

  /** Names the spans that are closest to a moment. */
  String around(long millis) {
    long before = spans.stream().filter(span -> span.untilMillis < millis).count();
    int from = (int) Math.max(0, Math.min(before - MAX_SHOWN / 2, spans.size() - MAX_SHOWN));
    int to = Math.min(spans.size(), from + MAX_SHOWN);
    return new Coverage(spans.subList(from, to))
        + (spans.size() > MAX_SHOWN ? ", and more that --list shows" : "");
  }

  @Override
  public String toString() {
    return spans.isEmpty()
        ? "no moment"
        : spans.stream().map(Span::toString).collect(Collectors.joining(", "));
  }
}
