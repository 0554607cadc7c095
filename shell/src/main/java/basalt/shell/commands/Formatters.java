package basalt.shell.commands;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.ColumnName;
import basalt.api.ErrorCode;
import basalt.shell.language.Argument;
import basalt.shell.output.CellStyle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How one read shows its values: by column, as in {@code 'f:q:toLong'}, or all by FORMATTER. */
final class Formatters {
  private static final String BYTES_CLASS = "org.apache.hadoop.hbase.util.Bytes";
  private static final Set<String> NAMES =
      Keywords.names(
          "toString toStringBinary toHex toLong toInt toShort toDouble toFloat toBoolean"
              + " toBigDecimal");
  private static final Pattern SUFFIX =
      Pattern.compile("(?s)([^:]*:.*):(?:c\\(([\\w.]+)\\)\\.)?(\\w+)");

  private final Map<ColumnName, String> byColumn = new HashMap<>();
  private final Optional<String> general;
  private final int maxLength;

  Formatters(Keywords keywords) {
    keywords.get("FORMATTER_CLASS").ifPresent(name -> checkClass(name.text(), name));
    general = keywords.get("FORMATTER").map(name -> checkName(name.text(), name));
    maxLength =
        keywords
            .get("MAXLENGTH")
            .map(length -> length.count(-1))
            .filter(length -> length >= 0)
            .orElse(Integer.MAX_VALUE);
  }

  /** Notes the formatter at the end of a column's name, if there is one, and returns the column. */
  ColumnName add(Argument name) {
    Matcher parts = SUFFIX.matcher(new String(name.bytes().array(), ISO_8859_1));
    if (!parts.matches() || (parts.group(2) == null && !NAMES.contains(parts.group(3)))) {
      return ColumnName.parse(name.bytes());
    }
    checkClass(Objects.requireNonNullElse(parts.group(2), BYTES_CLASS), name);
    ColumnName column = ColumnName.parse(Bytes.wrap(parts.group(1).getBytes(ISO_8859_1)));
    byColumn.put(column, checkName(parts.group(3), name));
    return column;
  }

  void addColumnsOf(Formatters other) {
    byColumn.putAll(other.byColumn);
  }

  CellStyle styleOf(Cell cell, boolean showsRow) {
    Optional<String> name =
        Optional.ofNullable(
                byColumn.get(new ColumnName(cell.family(), Optional.of(cell.qualifier()))))
            .or(() -> general);
    return new CellStyle(
        showsRow,
        general.equals(Optional.of("toString")),
        name.filter(any -> cell.type() == CellType.PUT).map(formatter -> format(formatter, cell)),
        maxLength);
  }

  private static String format(String formatter, Cell cell) {
    Bytes value = cell.value();
    return switch (formatter) {
      case "toString" -> value.toText();
      case "toHex" -> HexFormat.of().formatHex(value.array());
      case "toLong" -> Long.toString(fixed(cell, Long.BYTES).getLong());
      case "toInt" -> Integer.toString(fixed(cell, Integer.BYTES).getInt());
      case "toShort" -> Short.toString(fixed(cell, Short.BYTES).getShort());
      case "toDouble" -> Double.toString(fixed(cell, Double.BYTES).getDouble());
      case "toFloat" -> Float.toString(fixed(cell, Float.BYTES).getFloat());
      case "toBoolean" -> Boolean.toString(fixed(cell, 1).get() != 0);
      case "toBigDecimal" -> {
        int scale = fixed(cell, Math.max(Integer.BYTES + 1, value.length())).getInt();
        yield new BigDecimal(
                new BigInteger(value.array(), Integer.BYTES, value.length() - Integer.BYTES), scale)
            .toString();
      }
      default -> value.toString();
    };
  }

  static ByteBuffer fixed(Cell cell, int width) {
    if (cell.value().length() != width) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Cell %s of row '%s' is %d bytes wide, and a number of this type has %d.",
          cell.column(), cell.row().brief(), cell.value().length(), width);
    }
    return ByteBuffer.wrap(cell.value().array());
  }

  private static String checkName(String name, Argument where) {
    if (!NAMES.contains(name)) {
      throw where
          .position()
          .error(
              Bytes.of(name).brief()
                  + " is not a formatter. There are: "
                  + String.join(", ", new TreeSet<>(NAMES))
                  + ".");
    }
    return name;
  }

  private static void checkClass(String name, Argument where) {
    if (!name.equals(BYTES_CLASS) && !name.equals("Bytes")) {
      throw where.position().error("The only formatter class is " + BYTES_CLASS + ".");
    }
  }
}
