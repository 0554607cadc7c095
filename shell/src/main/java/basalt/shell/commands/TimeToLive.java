package basalt.shell.commands;

import basalt.api.Mutation;
import basalt.api.schema.FamilySchema;
import basalt.shell.language.Argument;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A family's TTL as people write and read it: {@code 90061 SECONDS (1 DAY 1 HOUR 1 MINUTE 1
 * SECOND)}.
 */
final class TimeToLive {
  private static final List<String> UNITS = List.of("DAY", "HOUR", "MINUTE", "SECOND");
  private static final List<Long> SECONDS = List.of(86_400L, 3_600L, 60L, 1L);
  private static final Pattern AMOUNT =
      Pattern.compile("\\s*(\\d{1,10})\\s*(?:(DAY|HOUR|MINUTE|SECOND)S?)?\\s*");

  private TimeToLive() {}

  /** Returns the seconds, as digits. */
  static String parse(Argument argument) {
    String text = argument.text().toUpperCase(Locale.ROOT).replaceFirst("\\(.*\\)$", "");
    if (text.equals("FOREVER") || text.equals("-1")) {
      return Integer.toString(FamilySchema.FOREVER_SECONDS);
    }
    long seconds = 0;
    Matcher amount = AMOUNT.matcher(text);
    do {
      if (!amount.lookingAt() || (amount.group(2) == null && amount.end() < text.length())) {
        throw argument.expected("seconds, 'FOREVER', or a time such as '1 DAY 12 HOURS'");
      }
      seconds +=
          Long.parseLong(amount.group(1))
              * (amount.group(2) == null ? 1 : SECONDS.get(UNITS.indexOf(amount.group(2))));
    } while (amount.region(amount.end(), text.length()).regionStart() < text.length());
    return Long.toString(seconds);
  }

  static String show(long millis) {
    if (millis == Mutation.FOREVER) {
      return "FOREVER";
    }
    long seconds = millis / 1000;
    List<String> parts = new ArrayList<>();
    long rest = seconds;
    for (int i = 0; i < UNITS.size(); i++) {
      if (rest >= SECONDS.get(i)) {
        parts.add(amount(rest / SECONDS.get(i), UNITS.get(i)));
        rest %= SECONDS.get(i);
      }
    }
    return amount(seconds, "SECOND") + (seconds < 60 ? "" : " (" + String.join(" ", parts) + ")");
  }

  private static String amount(long count, String unit) {
    return count + " " + unit + (count == 1 ? "" : "S");
  }
}
