package basalt.sql.expr;

import static basalt.sql.expr.ScalarFunction.stateful;
import static basalt.sql.expr.ScalarFunction.stateless;

import basalt.sql.value.Casts;
import basalt.sql.value.DataType;
import basalt.sql.value.Decimals;
import basalt.sql.value.Moments;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.function.ToIntFunction;

/** Functions of dates and times, in UTC. Formats are those of {@link SimpleDateFormat}. */
final class DateFunctions {
  private static final BigDecimal DAY_MILLIS = BigDecimal.valueOf(Duration.ofDays(1).toMillis());

  /** Weeks start on Monday, and this was one. */
  private static final long MONDAY_MILLIS = Duration.ofDays(4).toMillis();

  private DateFunctions() {}

  static List<ScalarFunction> all() {
    return List.of(
        ofDate("YEAR", moment -> Moments.fieldsOf(moment).getYear()),
        ofDate("MONTH", moment -> Moments.fieldsOf(moment).getMonthValue()),
        ofDate("QUARTER", moment -> Moments.fieldsOf(moment).get(IsoFields.QUARTER_OF_YEAR)),
        field("WEEK", IsoFields.WEEK_OF_WEEK_BASED_YEAR),
        ofDate(
            "$DAY_FROM_SUNDAY",
            moment -> moment.atOffset(ZoneOffset.UTC).get(ChronoField.DAY_OF_WEEK) % 7),
        stateless(
            "$EXACT_SECOND",
            "M",
            SqlType.DECIMAL,
            (in, out) ->
                out.setExact(Math.floorMod(in[0].number, 60_000) * 1_000_000L + in[0].scale, 9)),
        stateless(
            "$EPOCH",
            "M",
            SqlType.DECIMAL,
            (in, out) ->
                out.setDecimal(
                    BigDecimal.valueOf(in[0].number, 3).add(BigDecimal.valueOf(in[0].scale, 9)))),
        stateless(
                "ADD_MONTHS",
                "MI",
                SqlType.DATE,
                (in, out) ->
                    out.setInstant(
                        Moments.ofIso(
                            Moments.fieldsOf(in[0].toInstant())
                                .plusMonths(in[1].number)
                                .toInstant(ZoneOffset.UTC))))
            .keepingType(),
        ofDate("DAYOFYEAR", Moments::dayOfYear),
        ofDate("DAYOFMONTH", Moments::dayOfMonth),
        field("DAYOFWEEK", ChronoField.DAY_OF_WEEK),
        field("HOUR", ChronoField.HOUR_OF_DAY),
        field("MINUTE", ChronoField.MINUTE_OF_HOUR),
        field("SECOND", ChronoField.SECOND_OF_MINUTE),
        rounding("TRUNC", RoundingMode.FLOOR),
        rounding("FLOOR", RoundingMode.FLOOR),
        rounding("CEIL", RoundingMode.CEILING),
        rounding("ROUND", RoundingMode.HALF_UP),
        parsing("TO_DATE", SqlType.DATE),
        parsing("TO_TIME", SqlType.TIME),
        parsing("TO_TIMESTAMP", SqlType.TIMESTAMP),
        stateful("TO_CHAR", "Mtt", SqlType.VARCHAR, call -> formatting()),
        addingDays("+", BigDecimal.ONE),
        stateless("-", "MM", SqlType.DECIMAL, DateFunctions::daysBetween),
        addingDays("-", BigDecimal.ONE.negate()),
        stateless(
                "CONVERT_TZ",
                "MTT",
                SqlType.DATE,
                (in, out) ->
                    out.setInstant(
                        utc(in[0])
                            .atZone(zone(in[1]))
                            .withZoneSameInstant(zone(in[2]))
                            .toLocalDateTime()
                            .toInstant(ZoneOffset.UTC)))
            .keepingType(),
        stateless(
            "TIMEZONE_OFFSET",
            "TM",
            SqlType.INTEGER,
            (in, out) ->
                out.setLong(
                    zone(in[0]).getRules().getOffset(in[1].toInstant()).getTotalSeconds() / 60)));
  }

  private static LocalDateTime utc(Value moment) {
    return LocalDateTime.ofInstant(moment.toInstant(), ZoneOffset.UTC);
  }

  private static ZoneId zone(Value name) {
    return ZoneId.of(name.toText(), ZoneId.SHORT_IDS);
  }

  /** A zone that is left out, or NULL, is UTC, which Phoenix calls GMT. */
  private static ZoneId zoneAt(Value[] in, int position) {
    return position < in.length && !in[position].isNull() ? zone(in[position]) : ZoneId.of("GMT");
  }

  /** For a field that is the same in the Julian calendar. */
  private static ScalarFunction field(String name, TemporalField field) {
    return ofDate(name, moment -> moment.atOffset(ZoneOffset.UTC).get(field));
  }

  private static ScalarFunction ofDate(String name, ToIntFunction<Instant> field) {
    return stateless(
        name, "M", SqlType.INTEGER, (in, out) -> out.setLong(field.applyAsInt(in[0].toInstant())));
  }

  private static ScalarFunction addingDays(String name, BigDecimal sign) {
    return stateful(
            name,
            "MN",
            SqlType.DATE,
            call -> {
              int places = call.type().base() == DataType.TIMESTAMP ? 6 : 0;
              return (in, out) -> {
                if (in[1].kind == Value.Kind.EXACT && in[1].scale == 0) {
                  long whole =
                      Math.multiplyExact(in[1].number, sign.longValue() * DAY_MILLIS.longValue());
                  return out.setMoment(Math.addExact(in[0].number, whole), in[0].scale);
                }
                BigDecimal millis =
                    in[1]
                        .toDecimal()
                        .multiply(sign)
                        .multiply(DAY_MILLIS)
                        .setScale(places, RoundingMode.HALF_UP)
                        .add(BigDecimal.valueOf(in[0].scale, 6));
                BigDecimal whole = millis.setScale(0, RoundingMode.FLOOR);
                return out.setMoment(
                    Math.addExact(in[0].number, whole.longValueExact()),
                    millis.subtract(whole).movePointRight(6).intValue());
              };
            })
        .keepingType();
  }

  private static Value daysBetween(Value[] in, Value out) {
    BigDecimal millis =
        BigDecimal.valueOf(Math.subtractExact(in[0].number, in[1].number))
            .add(BigDecimal.valueOf(in[0].scale - in[1].scale, 6));
    return out.setDecimal(millis.divide(DAY_MILLIS, Decimals.CONTEXT));
  }

  /** Takes a unit, and how many of it make a step. */
  private static ScalarFunction rounding(String name, RoundingMode mode) {
    return stateful(
            name,
            "MTi",
            SqlType.DATE,
            call -> {
              LastResult<ChronoUnit> units = new LastResult<>(in -> unit(in[0].toText()));
              return (in, out) ->
                  round(in[0], units.of(in, 1, 2), in.length > 2 ? in[2].number : 1, mode, out);
            })
        .keepingType();
  }

  private static ChronoUnit unit(String name) {
    return switch (name.toUpperCase(Locale.ROOT)) {
      case "YEAR" -> ChronoUnit.YEARS;
      case "MONTH" -> ChronoUnit.MONTHS;
      case "WEEK" -> ChronoUnit.WEEKS;
      case "DAY" -> ChronoUnit.DAYS;
      case "HOUR" -> ChronoUnit.HOURS;
      case "MINUTE" -> ChronoUnit.MINUTES;
      case "SECOND" -> ChronoUnit.SECONDS;
      case "MILLISECOND" -> ChronoUnit.MILLIS;
      default ->
          throw new IllegalArgumentException(
              "the unit is YEAR, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND or MILLISECOND");
    };
  }

  private static Value round(
      Value moment, ChronoUnit unit, long count, RoundingMode mode, Value out) {
    if (count < 1) {
      throw new IllegalArgumentException("a step is one unit or more");
    }
    long floor;
    long next;
    if (unit == ChronoUnit.YEARS || unit == ChronoUnit.MONTHS) {
      long step = Math.multiplyExact(count, unit == ChronoUnit.YEARS ? 12 : 1);
      long month =
          Math.floorDiv(
                  Moments.fieldsOf(moment.toInstant()).getLong(ChronoField.PROLEPTIC_MONTH), step)
              * step;
      floor = startOfMonth(month);
      next = startOfMonth(month + step);
    } else {
      long step = Math.multiplyExact(count, unit.getDuration().toMillis());
      long origin = unit == ChronoUnit.WEEKS ? MONDAY_MILLIS : 0;
      floor = moment.number - Math.floorMod(moment.number - origin, step);
      next = Math.addExact(floor, step);
    }
    double past = (moment.number - floor) + moment.scale / 1e6;
    boolean up =
        mode == RoundingMode.CEILING
            ? past > 0
            : mode == RoundingMode.HALF_UP && 2 * past >= next - floor;
    return out.setMoment(up ? next : floor, 0);
  }

  private static long startOfMonth(long prolepticMonth) {
    return Moments.ofIso(
            LocalDate.of(0, 1, 1)
                .plusMonths(prolepticMonth)
                .atStartOfDay()
                .toInstant(ZoneOffset.UTC))
        .toEpochMilli();
  }

  /** Makes a format of a pattern and, if there is one, a zone. */
  private static SimpleDateFormat format(Value[] in) {
    SimpleDateFormat format = new SimpleDateFormat(in[0].toText(), Locale.US);
    GregorianCalendar calendar =
        in[0].toText().contains("d") ? new ByDayOfMonth() : new GregorianCalendar(Locale.US);
    calendar.setTimeZone(TimeZone.getTimeZone(zoneAt(in, 1)));
    calendar.setFirstDayOfWeek(Calendar.MONDAY);
    calendar.setMinimalDaysInFirstWeek(4);
    format.setCalendar(calendar);
    format.setLenient(false);
    return format;
  }

  @SuppressWarnings("JavaUtilDate") // Phoenix's patterns are those of the old classes.
  private static ScalarFunction parsing(String name, SqlType type) {
    return stateful(
            name,
            "Ttt",
            type,
            call -> {
              LastResult<SimpleDateFormat> formats = new LastResult<>(DateFunctions::format);
              return (in, out) -> {
                if (in[0].isNull()) {
                  return Value.NULL;
                }
                if (in.length == 1 || in[1].isNull()) {
                  out.setInstant(Moments.parse(in[0].toText(), zoneAt(in, 2)));
                  return Casts.cast(out, SqlType.TIMESTAMP, type, out);
                }
                String text = in[0].toText();
                ParsePosition position = new ParsePosition(0);
                Date date = formats.of(in, 1).parse(text, position);
                if (date == null || position.getIndex() < text.length()) {
                  throw new IllegalArgumentException("the text is not a date of that pattern");
                }
                return out.setMoment(date.getTime(), 0);
              };
            })
        .takingNull();
  }

  private static ScalarFunction.Body formatting() {
    LastResult<SimpleDateFormat> formats = new LastResult<>(DateFunctions::format);
    return (in, out) ->
        out.setText(
            in.length == 1
                ? Moments.format(out.setMoment(in[0].number, 0))
                : formats.of(in, 1).format(in[0].number));
  }

  /** As in Phoenix, a weekday beside the day of the month is not checked. */
  private static final class ByDayOfMonth extends GregorianCalendar {
    @Override
    public void set(int field, int value) {
      if (field != DAY_OF_WEEK) {
        super.set(field, value);
      }
    }
  }
}
