package basalt.sql.value;

import static java.util.Objects.requireNonNullElse;

import basalt.api.Bytes;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Dates and times as text and as fields. Text that names no zone is in UTC. As in Phoenix and in
 * {@link java.sql.Date}, days before 15 October 1582 are those of the Julian calendar.
 */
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

  private static final Instant GREGORIAN_START = Instant.parse("1582-10-15T00:00:00Z");
  private static final Pattern JULIAN_LEAP_DAY = Pattern.compile("((?:0\\d|1[0-5])00-0?2)-29(.*)");

  private static final Pattern WEEK_OR_ORDINAL =
      Pattern.compile("(\\d{4})(?:-(?:W(\\d\\d)(?:-(\\d))?|(\\d{3})))?((?:[T ].*)?)");

  private Moments() {}

  /** Reads ISO 8601, with a space or a T. A time alone is on the first day of 1970. */
  public static Instant parse(String text) {
    return parse(text, ZoneOffset.UTC);
  }

  /** Likewise, in a zone that holds unless the text has an offset. */
  public static Instant parse(String text, ZoneId zone) {
    String stripped = text.strip();
    Matcher other = WEEK_OR_ORDINAL.matcher(stripped);
    if (other.matches()) {
      return parse(dateOf(other) + other.group(5), zone);
    }
    Matcher leapDay = JULIAN_LEAP_DAY.matcher(stripped);
    if (leapDay.matches()) {
      return parse(leapDay.group(1) + "-28" + leapDay.group(2), zone).plus(Duration.ofDays(1));
    }
    try {
      return ofIso(
          READ.withZone(zone)
              .parse(
                  TIME_OF_DAY.matcher(stripped).matches() ? "1970-01-01 " + stripped : stripped,
                  Instant::from));
    } catch (DateTimeException e) {
      throw notDate(text);
    }
  }

  /** Takes a year alone, or with a week and perhaps its day, or with a day of the year. */
  private static LocalDate dateOf(Matcher parts) {
    try {
      return parts.group(2) == null
          ? LocalDate.ofYearDay(
              Integer.parseInt(parts.group(1)),
              Integer.parseInt(requireNonNullElse(parts.group(4), "1")))
          : LocalDate.parse(
              "%s-W%s-%s"
                  .formatted(
                      parts.group(1), parts.group(2), requireNonNullElse(parts.group(3), "1")),
              DateTimeFormatter.ISO_WEEK_DATE);
    } catch (DateTimeException e) {
      throw notDate(parts.group());
    }
  }

  private static SqlFailure notDate(String text) {
    return SqlError.BAD_VALUE.exception(
        "'%s' is not a date like 2024-02-29 13:45:30.250.", Bytes.of(text).brief());
  }

  public static String format(Value moment) {
    LocalDateTime fields = fieldsOf(moment.toInstant());
    String text = WRITE.format(fields);
    return dayOfMonth(moment.toInstant()) == fields.getDayOfMonth()
        ? text
        : text.replace("-02-28 ", "-02-29 ");
  }

  /** Returns the time that has the date here which the given one has in {@code java.time}. */
  public static Instant ofIso(Instant iso) {
    if (!iso.isBefore(GREGORIAN_START)) {
      return iso;
    }
    LocalDateTime fields = LocalDateTime.ofInstant(iso, ZoneOffset.UTC);
    Calendar day =
        new Calendar.Builder()
            .setCalendarType("gregory")
            .setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC))
            .setDate(fields.getYear(), fields.getMonthValue() - 1, fields.getDayOfMonth())
            .build();
    return day.toInstant().plusNanos(fields.toLocalTime().toNanoOfDay());
  }

  /** Returns its date and time of day. A 29 February that {@code java.time} lacks is the 28th. */
  public static LocalDateTime fieldsOf(Instant moment) {
    LocalDateTime iso = LocalDateTime.ofInstant(moment, ZoneOffset.UTC);
    if (!moment.isBefore(GREGORIAN_START)) {
      return iso;
    }
    Calendar day = calendarAt(moment);
    int year =
        day.get(Calendar.ERA) == GregorianCalendar.BC
            ? 1 - day.get(Calendar.YEAR)
            : day.get(Calendar.YEAR);
    return LocalDate.of(year, 1, day.get(Calendar.DAY_OF_MONTH))
        .withMonth(day.get(Calendar.MONTH) + 1)
        .atTime(iso.toLocalTime());
  }

  public static int dayOfMonth(Instant moment) {
    return moment.isBefore(GREGORIAN_START)
        ? calendarAt(moment).get(Calendar.DAY_OF_MONTH)
        : fieldsOf(moment).getDayOfMonth();
  }

  public static int dayOfYear(Instant moment) {
    return moment.isBefore(GREGORIAN_START.plus(Duration.ofDays(366)))
        ? calendarAt(moment).get(Calendar.DAY_OF_YEAR)
        : fieldsOf(moment).getDayOfYear();
  }

  private static Calendar calendarAt(Instant moment) {
    return new Calendar.Builder()
        .setCalendarType("gregory")
        .setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC))
        .setInstant(moment.toEpochMilli())
        .build();
  }
}
