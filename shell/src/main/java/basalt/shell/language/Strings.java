package basalt.shell.language;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Reads string literals by Ruby's rules. */
final class Strings {
  private static final Pattern HEX_BYTE = Pattern.compile("x\\p{XDigit}{1,2}");
  private static final Pattern OCTAL_BYTE = Pattern.compile("[0-7]{1,3}");
  private static final Pattern CODE_POINT =
      Pattern.compile("u(\\p{XDigit}{4}|\\{\\p{XDigit}{1,6}})");
  private static final String ESCAPES = "ntrsabefv";
  private static final String ESCAPED = "\n\t\r \007\b\033\f\013";

  private Strings() {}

  /** Reads from the opening quote on. The supplier parses what is inside {@code #{...}}. */
  static SyntaxNode read(ScriptText source, Supplier<SyntaxNode> interpolated) {
    Position start = source.position();
    char quote = source.next();
    List<SyntaxNode> parts = new ArrayList<>();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    while (source.peek() != quote) {
      if (source.peek() == ScriptText.END) {
        throw start.error("This string has no closing quote.");
      }
      if (quote == '"' && source.take("#{")) {
        parts.add(drain(bytes, start));
        parts.add(interpolated.get());
      } else if (source.isAt("\\") && (quote == '"' || source.isAt("\\'") || source.isAt("\\\\"))) {
        readEscape(source, bytes);
      } else {
        readCharacter(source, bytes);
      }
    }
    source.next();
    parts.add(drain(bytes, start));
    return parts.size() == 1 ? parts.get(0) : new SyntaxNode.Interpolation(start, parts);
  }

  private static void readEscape(ScriptText source, ByteArrayOutputStream bytes) {
    Position start = source.position();
    source.next();
    String digits;
    if ((digits = source.take(HEX_BYTE)) != null) {
      bytes.write(Integer.parseInt(digits.substring(1), 16));
    } else if ((digits = source.take(OCTAL_BYTE)) != null) {
      bytes.write(Integer.parseInt(digits, 8));
    } else if ((digits = source.take(CODE_POINT)) != null) {
      int codePoint = Integer.parseInt(digits.replaceAll("[u{}]", ""), 16);
      if (!Character.isValidCodePoint(codePoint)
          || Character.getType(codePoint) == Character.SURROGATE) {
        throw start.error("\\" + digits + " is not a Unicode character.");
      }
      bytes.writeBytes(Character.toString(codePoint).getBytes(UTF_8));
    } else if (source.isAt("x") || source.isAt("u")) {
      throw start.error("\\x takes one or two hex digits, and \\u takes four.");
    } else if (ESCAPES.indexOf(source.peek()) >= 0) {
      bytes.write(ESCAPED.charAt(ESCAPES.indexOf(source.next())));
    } else if (source.peek() == '\n') {
      source.next();
    } else {
      readCharacter(source, bytes);
    }
  }

  private static void readCharacter(ScriptText source, ByteArrayOutputStream bytes) {
    char first = source.next();
    if (first < 0x80) {
      bytes.write(first);
    } else {
      bytes.writeBytes(
          (Character.isHighSurrogate(first) ? "" + first + source.next() : String.valueOf(first))
              .getBytes(UTF_8));
    }
  }

  private static SyntaxNode drain(ByteArrayOutputStream bytes, Position position) {
    SyntaxNode literal =
        new SyntaxNode.Literal(position, new ScriptValue.Text(Bytes.wrap(bytes.toByteArray())));
    bytes.reset();
    return literal;
  }
}
