package basalt.transfer.typed;

import static java.util.Objects.requireNonNullElse;

import basalt.api.ErrorCode;
import basalt.sql.value.Moments;
import basalt.transfer.typed.Mapping.BadRecord;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates and times as people write them. Names are English, and with no zone it is UTC. */
final class DateText {
  /** The commonest form, for which a formatter takes several times as long. */
  private static final Pattern USUAL =
      Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)(?:[T ]([01]\\d|2[0-3]):([0-5]\\d):([0-5]\\d))?");

  private static final Pattern ISO =
      Pattern.compile("[-+]?\\d{4,9}-\\d\\d?-\\d\\d?(?:[T ]\\d[\\d:.]* ?(?:Z|[-+][\\d:]+)?)?");
  private static final Pattern TIME =
      Pattern.compile(
          "(?i)(?:^|(?<=\\d)T|,?\\h+(?:at\\h)?)(?<hour>\\d\\d?)(?<rest>:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?)"
              + "\\h*(?:(?<half>[ap])\\.?m\\.?)?\\h*(?:UTC|GMT)?(?<zone>Z|[-+]\\d\\d(?::?\\d\\d)?)?$");
  private static final Pattern GAP = Pattern.compile("[-/.,\\h]+");
  private static final Pattern NUMBER = Pattern.compile("(\\d{1,4})(?:st|nd|rd|th)?");
  private static final Pattern COMPACT = Pattern.compile("^((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)$");
  private static final TextMeanings<LocalDate> NONE = new TextMeanings<>(null, null);

  private final @Nullable DateTimeFormatter given;

  /** The format is that of the date alone, and its letters may be in either case. */
  DateText(Optional<String> format) {
    given = format.map(DateText::formatter).orElse(null);
  }

  private static DateTimeFormatter formatter(String format) {
    String date =
        format
            .toLowerCase(Locale.ROOT)
            .replaceFirst("[\\h,'t]*h.*", "")
            .replace('y', 'u')
            .replace('m', 'M');
    if (!date.matches("(?=.*d)(?=.*M)(?=.*u)(?:d{1,2}|M{1,4}|u{2}|u{4}|[-/., ]*){3,5}")
        || date.contains("ddd")) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "--date-format takes a day, a month and a year, as in d/M/yyyy, M/d/yy or d-MMM-yy.");
    }
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(date.replaceAll("\\bdd\\b", "d").replaceAll("\\bMM\\b", "M"))
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  /** Returns what it means with the day first, and with the month first. */
  TextMeanings<Instant> read(String text) throws BadRecord {
    Matcher usual = USUAL.matcher(text);
    if (usual.matches()) {
      IntUnaryOperator part =
          group -> Integer.parseInt(requireNonNullElse(usual.group(group), "0"));
      LocalDate day = date(usual.group(1), part.applyAsInt(2), part.applyAsInt(3));
      return day == null
          ? new TextMeanings<>(null, null)
          : TextMeanings.both(
              Moments.ofIso(
                  day.atTime(part.applyAsInt(4), part.applyAsInt(5), part.applyAsInt(6))
                      .toInstant(ZoneOffset.UTC)));
    }
    if (ISO.matcher(text).matches()) {
      return TextMeanings.both(Moments.parse(text));
    }
    Matcher time = TIME.matcher(text);
    boolean hasTime = time.find();
    TextMeanings<LocalDate> date =
        hasTime && time.start() == 0
            ? TextMeanings.both(LocalDate.EPOCH)
            : dateOf(hasTime ? text.substring(0, time.start()) : text);
    String clock = hasTime ? " " + clockOf(time) : "";
    return new TextMeanings<>(
        date.first() == null ? null : Moments.parse(date.first() + clock),
        date.second() == null ? null : Moments.parse(date.second() + clock));
  }

  private static String clockOf(Matcher time) throws BadRecord {
    int hour = Integer.parseInt(time.group("hour"));
    String half = time.group("half");
    if (half != null && hour > 12) {
      throw new BadRecord("has an hour above 12 with AM or PM.");
    }
    return (half == null ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0))
        + time.group("rest").replace(',', '.')
        + requireNonNullElse(time.group("zone"), "");
  }

  private TextMeanings<LocalDate> dateOf(String text) throws BadRecord {
    if (given != null) {
      try {
        return TextMeanings.both(LocalDate.parse(text, given));
      } catch (DateTimeParseException e) {
        // Another spelling will do, unless the format says that its day and month are swapped.
        TextMeanings<LocalDate> other = spelled(text);
        return other.isAmbiguous() || other.first() == null || other.second() == null
            ? NONE
            : other;
      }
    }
    return spelled(text);
  }

  private static TextMeanings<LocalDate> spelled(String text) throws BadRecord {
    List<String> numbers = new ArrayList<>();
    List<Month> months = new ArrayList<>();
    String spaced = COMPACT.matcher(text).replaceFirst("$1 $2 $3").toLowerCase(Locale.ROOT);
    for (String word : GAP.splitAsStream(spaced).toList()) {
      Matcher number = NUMBER.matcher(word);
      Optional<Month> month = named(Month.values(), word);
      month.ifPresent(months::add);
      if (number.matches()) {
        numbers.add(number.group(1));
      } else if (month.isEmpty() && named(DayOfWeek.values(), word).isEmpty()) {
        return NONE;
      }
    }
    if (months.size() > 1 || numbers.size() + months.size() != 3) {
      return NONE;
    }
    boolean isYearFirst = numbers.get(0).length() == 4;
    String year = numbers.remove(isYearFirst ? 0 : numbers.size() - 1);
    if (year.length() != 4) {
      throw new BadRecord(
          "has no year of four digits. Say how to read it, as in --date-format d/M/yy.");
    }
    int one = months.isEmpty() ? Integer.parseInt(numbers.remove(0)) : months.get(0).getValue();
    int other = Integer.parseInt(numbers.get(0));
    LocalDate monthFirst = date(year, one, other);
    return new TextMeanings<>(
        isYearFirst || !months.isEmpty() ? monthFirst : date(year, other, one), monthFirst);
  }

  private static <E extends Enum<E>> Optional<E> named(E[] constants, String word) {
    return Stream.of(constants)
        .filter(
            each ->
                word.length() >= 3 && each.name().regionMatches(true, 0, word, 0, word.length()))
        .findFirst();
  }

  private static @Nullable LocalDate date(String year, int month, int day) {
    return month >= 1 && month <= 12 && YearMonth.of(Integer.parseInt(year), month).isValidDay(day)
        ? LocalDate.of(Integer.parseInt(year), month, day)
        : null;
  }
}
