package basalt.transfer;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The totals that a job ends with, in the order they were first named. */
public final class Counts {
  public static final String STORE_FILES = "store files checked";

  private final Map<String, Long> totals = new LinkedHashMap<>();

  public Counts add(String what, long count) {
    totals.merge(what, count, Long::sum);
    return this;
  }

  public Counts addAll(Counts other) {
    other.totals.forEach(this::add);
    return this;
  }

  public long get(String what) {
    return totals.getOrDefault(what, 0L);
  }

  @Override
  public String toString() {
    return totals.entrySet().stream()
        .map(total -> String.format(Locale.ROOT, "%s: %,d", total.getKey(), total.getValue()))
        .collect(Collectors.joining("\n"));
  }
}
