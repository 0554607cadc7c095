package basalt.server.settings;

import basalt.api.Spelling;
import basalt.runtime.Heap;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A kind of number, and the units that it can be written in. */
enum Quantity {
  COUNT("a whole number", Map.of("", 1L)),
  /** Bytes. The unit {@code %} is a hundredth of the heap. */
  SIZE(
      "a size such as 64mb",
      Map.of(
          "",
          1L,
          "b",
          1L,
          "kb",
          1L << 10,
          "mb",
          1L << 20,
          "gb",
          1L << 30,
          "tb",
          1L << 40,
          "%",
          Heap.MAX_BYTES / 100)),
  /** Milliseconds. Only zero may go without a unit. */
  TIME(
      "a time such as 30s",
      Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L));

  private static final Pattern WRITTEN =
      Pattern.compile("(-?\\d{1,30}(?:\\.\\d{1,30})?)\\s*([a-z%]*)");

  private final String example;

  @SuppressWarnings("ImmutableEnumChecker") // Map.of is immutable.
  private final Map<String, Long> units;

  Quantity(String example, Map<String, Long> units) {
    this.example = example;
    this.units = units;
  }

  /** Returns a parser that takes values from {@code min} to {@code max}. */
  Function<String, Long> between(String min, String max) {
    return text -> {
      BigDecimal value = parse(text);
      boolean tooSmall = value.compareTo(parse(min)) < 0;
      if (tooSmall || value.compareTo(parse(max)) > 0) {
        throw new IllegalArgumentException(
            "takes %s to %s, not '%s'. The nearest valid value is %s."
                .formatted(min, max, text, tooSmall ? min : max));
      }
      return value.longValue();
    };
  }

  private BigDecimal parse(String text) {
    String refusal = "takes %s, not '%s'.".formatted(example, text);
    Matcher written = WRITTEN.matcher(text.toLowerCase(Locale.ROOT));
    if (!written.matches()) {
      throw new IllegalArgumentException(refusal);
    }
    BigDecimal number = new BigDecimal(written.group(1));
    Long unit = units.get(written.group(2));
    if (unit == null && number.signum() == 0) {
      return number;
    }
    if (unit == null || (unit == 1 && number.scale() > 0)) {
      throw new IllegalArgumentException(
          refusal
              + " Did you mean "
              + (unit == null ? number : number.toBigInteger())
              + nearestUnit(written.group(2))
              + "?");
    }
    return number.multiply(BigDecimal.valueOf(unit));
  }

  /** Prefers units with the same first letter: "g", "gib" and "gigs" all mean "gb". */
  private String nearestUnit(String unit) {
    List<String> alike =
        units.keySet().stream()
            .filter(known -> !unit.isEmpty() && known.startsWith(unit.substring(0, 1)))
            .toList();
    if (alike.isEmpty()) {
      return this == TIME ? "s" : "";
    }
    return Spelling.nearest(unit, alike).orElseThrow();
  }
}
