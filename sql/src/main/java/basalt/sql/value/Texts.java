package basalt.sql.value;

import java.util.HexFormat;
import java.util.stream.Collectors;

/** UTF-8 strings in place. A character is a code point. Arguments are not NULL. */
public final class Texts {
  private Texts() {}

  public static boolean startsCharacter(byte value) {
    return (value & 0xC0) != 0x80;
  }

  public static int length(Value text) {
    int characters = 0;
    for (int i = text.offset; i < text.offset + text.length; i++) {
      characters += startsCharacter(text.bytes[i]) ? 1 : 0;
    }
    return characters;
  }

  /** Returns the position in the array so many characters on from another, or the string's end. */
  public static int advance(Value text, int from, long characters) {
    int end = text.offset + text.length;
    int position = from;
    for (long left = characters; left > 0 && position < end; left--) {
      do {
        position++;
      } while (position < end && !startsCharacter(text.bytes[position]));
    }
    return position;
  }

  public static Value trimStart(Value text, Value result) {
    int spaces = 0;
    while (spaces < text.length && text.bytes[text.offset + spaces] == ' ') {
      spaces++;
    }
    return result.setBytes(text.bytes, text.offset + spaces, text.length - spaces);
  }

  public static Value trimEnd(Value text, Value result) {
    int length = text.length;
    while (length > 0 && text.bytes[text.offset + length - 1] == ' ') {
      length--;
    }
    return result.setBytes(text.bytes, text.offset, length);
  }

  /** Returns a value of any type as a person would read it. */
  public static String display(Value value, SqlType type) {
    return switch (type.family()) {
      case TEXT -> value.toText();
      case BINARY -> HexFormat.of().formatHex(value.toBytes());
      case MOMENT -> Moments.format(value);
      case BOOLEAN -> Boolean.toString(value.isTrue());
      case DECIMAL -> value.toDecimal().stripTrailingZeros().toPlainString();
      case REAL ->
          type.width() == Float.BYTES ? Float.toString((float) value.real) : value.toString();
      case ARRAY ->
          ArrayValues.elements(value, type).stream()
              .map(element -> displayInArray(element, type.element()))
              .collect(Collectors.joining(", ", "[", "]"));
      case INTEGER, NULL -> value.toString();
    };
  }

  private static String displayInArray(Value element, SqlType type) {
    if (element.isNull()) {
      return "null";
    }
    String text = display(element, type);
    return type.family().isNumber() || type.family() == DataType.Family.BOOLEAN
        ? text
        : (type.family() == DataType.Family.BINARY ? "X'" : "'") + text.replace("'", "''") + "'";
  }
}
