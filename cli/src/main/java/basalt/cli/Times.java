package basalt.cli;

import basalt.api.ErrorCode;
import basalt.runtime.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the times that options take. */
final class Times {
  private static final Pattern DURATION = Pattern.compile("([1-9]\\d{0,8})([smhd])");

  private Times() {}

  /** Also takes 'now'. */
  static Instant instant(String time) {
    return Instant.ofEpochMilli(time.equals("now") ? Clock.SYSTEM.millis() + 1 : millis(time));
  }

  static Duration duration(String text) {
    Matcher parts = DURATION.matcher(text);
    if (!parts.matches()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "'%s' is no duration, such as 10s, 5m, 36h or 7d.", text);
    }
    return Duration.parse((parts.group(2).equals("d") ? "P" : "PT") + text);
  }

  static long millis(String time) {
    try {
      return time.matches("\\d+")
          ? Long.parseLong(time)
          : OffsetDateTime.parse(time).toInstant().toEpochMilli();
    } catch (DateTimeParseException | NumberFormatException | ArithmeticException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "'%s' is neither milliseconds nor a time with its zone, such as 2026-01-31T08:00Z.",
          time);
    }
  }
}
