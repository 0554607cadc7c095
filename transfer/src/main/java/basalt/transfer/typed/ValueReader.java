package basalt.transfer.typed;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.value.ArrayValues;
import basalt.sql.value.Casts;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import basalt.transfer.typed.Mapping.BadRecord;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the fields of one input into the values of SQL columns. Where a text could mean two things,
 * as 01/02/2024 and 1,234 do, the input's other values decide. If they do not, it is refused.
 */
public final class ValueReader {
  /** No number or date is longer, and patterns need not cope with what is. */
  private static final int MAX_SPELLED_CHARACTERS = 400;

  /** A spreadsheet shows a long number so, as in 1.23457E+11, and saves what it shows. */
  private static final int ROUNDED_DIGITS = 5;

  private static final Set<String> NULLS = Set.of("", "null", "\\n");
  private static final Set<String> TRUTHS = Set.of("true", "t", "yes", "y", "1");
  private static final Set<String> FALSEHOODS = Set.of("false", "f", "no", "n", "0");
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)nan|[-+]?inf(inity)?");

  /** The conventions of {@link TextMeanings} that some values have been seen to follow. */
  private static final class Evidence {
    boolean first;
    boolean second;

    void add(TextMeanings<?> readings) {
      first |= readings.second() == null;
      second |= readings.first() == null;
    }

    boolean decides() {
      return first != second;
    }
  }

  private final DateText dates;
  private final Optional<Character> decimalMark;
  private final boolean suggestsCommas;
  private final IdentityHashMap<ColumnDef, Evidence> ofColumns = new IdentityHashMap<>();
  private final IdentityHashMap<ColumnDef, ColumnDef> elementColumns = new IdentityHashMap<>();
  private final Evidence ofDates = new Evidence();
  private final Evidence ofNumbers = new Evidence();

  /** A plain 2.5 in one column does not say that 1,234 in another is a thousand. 1,234.5 does. */
  private boolean hasSeenComma;

  private boolean hasSeenAll;

  /** Takes whether the input is of a kind that often has decimal commas. */
  public ValueReader(Notation notation, boolean suggestsCommas) {
    this.dates = new DateText(notation.dateFormat());
    this.decimalMark = notation.decimalMark();
    this.suggestsCommas = suggestsCommas;
  }

  /** Says that every value has been read once. From then on each is decided or refused. */
  public void decide() {
    hasSeenAll = true;
  }

  /**
   * Returns the value as it would be stored, or null if it must be read again after {@link
   * #decide}.
   *
   * @param isExact whether it is a program's own number or bytes, and not text from a person
   */
  public @Nullable Value read(ColumnDef column, Bytes field, boolean isExact) throws BadRecord {
    try {
      Value value = parse(column, field, isExact);
      return value == null ? null : Casts.cast(value, column.type(), column.type(), new Value());
    } catch (SqlFailure e) {
      throw new BadRecord("Column %s: %s".formatted(column.name(), e.getMessage()));
    } catch (BadRecord e) {
      throw new BadRecord(
          "Column %s is %s, and '%s' %s"
              .formatted(column.name(), column.type(), field.brief(), e.getMessage()));
    }
  }

  /** Reads a value that cannot wait for others to decide it. */
  public Value readAlone(ColumnDef column, Bytes field, boolean isExact) throws BadRecord {
    Value value = read(column, field, isExact);
    if (value == null) {
      throw new BadRecord("Column %s: '%s' is ambiguous.".formatted(column.name(), field.brief()));
    }
    return value;
  }

  private @Nullable Value parse(ColumnDef column, Bytes field, boolean isExact) throws BadRecord {
    DataType.Family family = column.type().family();
    if (family == DataType.Family.ARRAY) {
      return array(column, field);
    }
    if (family == DataType.Family.TEXT && isExact && field.asText().isEmpty()) {
      throw new BadRecord("is not UTF-8 text.");
    }
    if (family == DataType.Family.TEXT || (family == DataType.Family.BINARY && isExact)) {
      return new Value().setBytes(field.array());
    }
    String text = field.toText().replace('\u00A0', ' ').strip();
    String lower = text.toLowerCase(Locale.ROOT);
    if (NULLS.contains(lower)) {
      return Value.NULL;
    }
    if (family != DataType.Family.BINARY && text.length() > MAX_SPELLED_CHARACTERS) {
      throw new BadRecord("is too long.");
    }
    return switch (family) {
      case BINARY -> binary(lower);
      case BOOLEAN -> truth(lower);
      case MOMENT -> moment(column, text);
      default -> number(column, text, isExact);
    };
  }

  private @Nullable Value array(ColumnDef column, Bytes field) throws BadRecord {
    String text = field.asText().orElseThrow(() -> new BadRecord("is not UTF-8 text.")).strip();
    if (NULLS.contains(text.toLowerCase(Locale.ROOT))) {
      return Value.NULL;
    }
    SqlType type = column.type().element();
    // All its elements share the evidence of one column.
    ColumnDef ofElement =
        elementColumns.computeIfAbsent(
            column, array -> ColumnDef.cell(List.of(array.name()), type, Bytes.EMPTY));
    List<Value> values = new ArrayList<>();
    boolean isDecided = true;
    for (ArrayText.Element element : ArrayText.split(text)) {
      Value value;
      try {
        // A comma parts the elements, so a bare number has a decimal point.
        value =
            parse(
                ofElement,
                Bytes.of(element.text()),
                type.family().isNumber() && !element.isQuoted());
      } catch (BadRecord e) {
        throw new BadRecord(
            "has '%s', which %s".formatted(Bytes.of(element.text()).brief(), e.getMessage()));
      }
      isDecided &= value != null;
      if (value != null) {
        if (value.isNull() && type.width() > 0 && type.base() != DataType.CHAR) {
          throw new BadRecord("has a NULL, which an array of that type cannot hold.");
        }
        values.add(Casts.cast(value, type, type, new Value()));
      }
    }
    return isDecided ? ArrayValues.of(values, column.type(), new Value()) : null;
  }

  private static Value binary(String text) throws BadRecord {
    try {
      boolean hasPrefix = text.startsWith("0x") || text.startsWith("\\x");
      return new Value().setBytes(HexFormat.of().parseHex(text, hasPrefix ? 2 : 0, text.length()));
    } catch (IllegalArgumentException e) {
      throw new BadRecord("is not in hexadecimal, as 00ff7a is.");
    }
  }

  private static Value truth(String text) throws BadRecord {
    if (!TRUTHS.contains(text) && !FALSEHOODS.contains(text)) {
      throw new BadRecord("is neither true nor false.");
    }
    return Value.of(TRUTHS.contains(text));
  }

  private @Nullable Value moment(ColumnDef column, String text) throws BadRecord {
    TextMeanings<Instant> readings = dates.read(text);
    Evidence own = note(column, readings, ofDates, "is not a date like 2024-02-29 13:45:30.");
    if (!readings.isAmbiguous()) {
      return new Value().setInstant(readings.only());
    }
    if (!hasSeenAll) {
      return null;
    }
    Evidence evidence = own.first || own.second ? own : ofDates;
    // Those who write a date with points put the day first.
    if (!evidence.decides() && (evidence.second || !text.matches("\\d+\\.\\h?\\d+\\..*"))) {
      throw new BadRecord(
          "is ambiguous: the day could come first, or the month. Give --date-format d/M/yyyy or"
              + " --date-format M/d/yyyy.");
    }
    return new Value()
        .setInstant(requireNonNull(evidence.second ? readings.second() : readings.first()));
  }

  private @Nullable Value number(ColumnDef column, String text, boolean isExact) throws BadRecord {
    DataType.Family family = column.type().family();
    if (family == DataType.Family.REAL && NOT_FINITE.matcher(text).matches()) {
      double infinity = text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
      return new Value().setReal(text.equalsIgnoreCase("nan") ? Double.NaN : infinity);
    }
    BigDecimal number = choose(column, text, isExact);
    if (number == null) {
      return null;
    }
    if (family == DataType.Family.REAL) {
      double real =
          column.type().width() == Float.BYTES ? number.floatValue() : number.doubleValue();
      if (Double.isInfinite(real)) {
        throw new BadRecord("is too large.");
      }
      return new Value().setReal(real);
    }
    if (family == DataType.Family.INTEGER
        && number.scale() > 0
        && number.stripTrailingZeros().scale() > 0) {
      throw new BadRecord("is not a whole number.");
    }
    if (family == DataType.Family.INTEGER
        && !isExact
        && number.scale() < 0
        && number.precision() >= ROUNDED_DIGITS) {
      throw new BadRecord("has lost its last digits. Save the number in full.");
    }
    return new Value().setDecimal(number);
  }

  private @Nullable BigDecimal choose(ColumnDef column, String text, boolean isExact)
      throws BadRecord {
    TextMeanings<BigDecimal> readings = NumberText.read(text);
    if (isExact || decimalMark.isPresent()) {
      BigDecimal meant = isExact || decimalMark.get() == '.' ? readings.first() : readings.second();
      readings = new TextMeanings<>(meant, meant);
    }
    Evidence own = note(column, readings, ofNumbers, "is not a number.");
    boolean hasComma = text.contains(",");
    if (!readings.isAmbiguous()) {
      hasSeenComma |= hasComma || readings.first() == null;
      return readings.only();
    }
    if (own.decides() && (hasSeenAll || (own.first && !hasComma))) {
      return own.first ? readings.first() : readings.second();
    }
    if (!hasSeenAll) {
      return null;
    }
    if (!own.first && ofNumbers.decides() && (hasSeenComma || !hasComma)) {
      return ofNumbers.first ? readings.first() : readings.second();
    }
    if (!hasComma && !ofNumbers.second && takesThreePlaces(column.type())) {
      return readings.first();
    }
    throw new BadRecord(
        "is ambiguous: it could be %s or %s. Give --decimal-mark . or --decimal-mark ,"
            .formatted(readings.first(), readings.second()));
  }

  /** Whether 1.234 in such a column is what it is in any clean file, unless something says no. */
  private boolean takesThreePlaces(SqlType type) {
    return type.family() != DataType.Family.INTEGER
        && !(suggestsCommas && type.precision() > 0 && type.scale() < 3);
  }

  /** Refuses a text with no meaning, and returns the evidence of its column. */
  private Evidence note(
      ColumnDef column, TextMeanings<?> readings, Evidence ofKind, String complaint)
      throws BadRecord {
    if (readings.first() == null && readings.second() == null) {
      throw new BadRecord(complaint);
    }
    Evidence own = ofColumns.computeIfAbsent(column, unseen -> new Evidence());
    own.add(readings);
    ofKind.add(readings);
    return own;
  }
}
