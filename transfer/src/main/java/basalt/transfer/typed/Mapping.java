package basalt.transfer.typed;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.ErrorCode;
import basalt.api.Spelling;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How named fields become a row key and columns. Names match whatever their case and the blanks
 * around them.
 *
 * @param keyFields joined by {@link #KEY_SEPARATOR}; none means the first field
 * @param columns for some fields, {@code family:qualifier}, or {@code -} to leave them out
 * @param family for the other fields, unless their own name is {@code family:qualifier}
 */
public record Mapping(
    List<String> keyFields, Map<String, String> columns, Optional<String> family) {
  public static final String KEY_SEPARATOR = "|";

  public static final String LEFT_OUT = "-";
  private static final Pattern QUALIFIED = Pattern.compile("(?s)([\\w-]+):(\\S.*|)");

  /** Where a field's values go. */
  public record Column(Bytes family, Bytes qualifier) {
    public static final Comparator<Column> ORDER =
        Comparator.comparing(Column::family).thenComparing(Column::qualifier);

    public Cell cell(Bytes row, Bytes value) {
      return new Cell(row, family, qualifier, Cell.LATEST, CellType.PUT, value);
    }
  }

  /** A record that cannot be imported, and why. */
  public static final class BadRecord extends Exception {
    public BadRecord(String problem) {
      super(problem, null, false, false);
    }

    @Override
    public String getMessage() {
      return String.valueOf(super.getMessage());
    }
  }

  public static String normalize(String name) {
    return name.replace('\u00A0', ' ').strip().toLowerCase(Locale.ROOT);
  }

  /** Returns where in the names a wanted one is. An exact match comes before any other. */
  public static int indexOf(List<String> names, String wanted) {
    int exact = names.indexOf(wanted);
    int index =
        exact >= 0
            ? exact
            : names.stream().map(Mapping::normalize).toList().indexOf(normalize(wanted));
    if (index < 0) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "There is no column '%s' among %s.%s",
          wanted, names.subList(0, Math.min(names.size(), 30)), Spelling.hint(wanted, names));
    }
    return index;
  }

  /** Returns where the user has sent a field, if anywhere. */
  public Optional<String> given(String field) {
    return Optional.ofNullable(columns.get(field))
        .or(
            () ->
                columns.entrySet().stream()
                    .filter(column -> normalize(column.getKey()).equals(normalize(field)))
                    .map(Map.Entry::getValue)
                    .findFirst());
  }

  /** Returns a field's column, or nothing if it is left out. */
  public Optional<Column> columnOf(String field, Supplier<Bytes> ofTable) {
    Optional<String> given = given(field);
    if (given.equals(Optional.of(LEFT_OUT))) {
      return Optional.empty();
    }
    String name = given.orElse(field.replace('\u00A0', ' ').strip());
    Matcher parts = QUALIFIED.matcher(name);
    return Optional.of(
        (given.isPresent() || family.isEmpty()) && parts.matches()
            ? new Column(Bytes.of(parts.group(1)), Bytes.of(parts.group(2)))
            : new Column(defaultFamily(ofTable), Bytes.of(name)));
  }

  /** Returns the family of the fields that name none. */
  public Bytes defaultFamily(Supplier<Bytes> ofTable) {
    return family.map(Bytes::of).orElseGet(ofTable);
  }

  /** Joins the parts of a key. */
  public static Bytes key(List<Bytes> parts) throws BadRecord {
    Bytes key = parts.get(0);
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i).isEmpty()) {
        throw new BadRecord("Its key, or a part of it, is empty.");
      }
      if (i < parts.size() - 1 && parts.get(i).toText().contains(KEY_SEPARATOR)) {
        throw new BadRecord(
            "A part of its key holds '" + KEY_SEPARATOR + "', which separates the parts.");
      }
      key = i == 0 ? key : key.concat(Bytes.of(KEY_SEPARATOR)).concat(parts.get(i));
    }
    if (key.length() > Cell.MAX_ROW_BYTES) {
      throw new BadRecord(
          "Its key has " + key.length() + " bytes, and the limit is " + Cell.MAX_ROW_BYTES + ".");
    }
    return key;
  }
}
