package basalt.sql.value;

import basalt.api.Bytes;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Pattern;

/** Dates and times as text. Text that names no zone is in UTC. */
public final class Moments {
  private static final DateTimeFormatter READ =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("uuuu-M[-d[['T'][ ]H[:m[:s")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .appendPattern("]][ ][XXX][X]]]")
          .parseDefaulting(ChronoField.DAY_OF_MONTH, 1)
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);
  private static final Pattern TIME_OF_DAY = Pattern.compile("\\d{1,2}:.*");
  private static final DateTimeFormatter WRITE =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-MM-dd HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 3, 9, true)
          .toFormatter(Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private Moments() {}

  /** Reads ISO 8601, with a space or a T. A time alone is on the first day of 1970. */
  public static Instant parse(String text) {
    return parse(text, ZoneOffset.UTC);
  }

  /** Likewise, in a zone that holds unless the text has an offset. */
  public static Instant parse(String text, ZoneId zone) {
    String stripped = text.strip();
    try {
      return READ.withZone(zone)
          .parse(
              TIME_OF_DAY.matcher(stripped).matches() ? "1970-01-01 " + stripped : stripped,
              Instant::from);
    } catch (DateTimeException e) {
      throw SqlError.BAD_VALUE.exception(
          "'%s' is not a date like 2024-02-29 13:45:30.250.", Bytes.of(text).brief());
    }
  }

  public static String format(Value moment) {
    return WRITE.format(moment.toInstant());
  }
}
