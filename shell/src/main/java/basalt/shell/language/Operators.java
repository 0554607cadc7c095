package basalt.shell.language;

import static basalt.shell.language.ScriptValue.Nil.NIL;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import basalt.api.Bytes;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.Collections;
import java.util.IllegalFormatException;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Arithmetic, and what {@code +}, {@code *}, {@code %} and {@code []} do to strings and lists. */
final class Operators {
  /** The longest string, in bytes, or list that a script may build. */
  static final int MAX_SIZE = 16 << 20;

  private static final Pattern DIRECTIVE =
      Pattern.compile("%([-+0 ]*)(\\d{0,6})(\\.\\d{1,2})?(.?)");

  private Operators() {}

  static ScriptValue apply(String operator, Argument left, Argument right, Position position) {
    if (operator.startsWith("..")) {
      return new ScriptValue.Range(left.value(), right.value(), operator.length() == 2);
    }
    if (left.value() instanceof ScriptValue.Text text) {
      return onText(operator, text.value(), right, position);
    }
    if (left.value() instanceof ScriptValue.Array array && operator.equals("[")) {
      long index = right.number() < 0 ? right.number() + array.items().size() : right.number();
      return index >= 0 && index < array.items().size() ? array.items().get((int) index) : NIL;
    }
    try {
      if (left.value() instanceof ScriptValue.Whole a
          && right.value() instanceof ScriptValue.Whole b
          && !operator.equals("[")) {
        return ScriptValue.of(onWholes(operator, a.value(), b.value()));
      }
      return onReals(operator, real(left), real(right), position);
    } catch (ArithmeticException e) {
      throw position.error("This divides by zero, or its result is too large.");
    }
  }

  private static long onWholes(String operator, long left, long right) {
    return switch (operator) {
      case "+" -> Math.addExact(left, right);
      case "-" -> Math.subtractExact(left, right);
      case "*" -> Math.multiplyExact(left, right);
      case "/" -> Math.floorDiv(left, right);
      case "%" -> Math.floorMod(left, right);
      default ->
          BigInteger.valueOf(left)
              .pow((int) Math.max(-1, right > Long.SIZE ? Long.SIZE + right % 2 : right))
              .longValueExact();
    };
  }

  private static ScriptValue onReals(
      String operator, double left, double right, Position position) {
    double result =
        switch (operator) {
          case "+" -> left + right;
          case "-" -> left - right;
          case "*" -> left * right;
          case "/" -> left / right;
          case "**" -> Math.pow(left, right);
          default -> throw position.notSupported(operator + " on these values");
        };
    if (!Double.isFinite(result)) {
      throw new ArithmeticException();
    }
    return new ScriptValue.Real(result);
  }

  static double real(Argument number) {
    if (number.value() instanceof ScriptValue.Whole whole) {
      return (double) whole.value();
    }
    if (number.value() instanceof ScriptValue.Real real) {
      return real.value();
    }
    throw number.expected("a number");
  }

  private static ScriptValue onText(
      String operator, Bytes text, Argument right, Position position) {
    return switch (operator) {
      case "+" -> {
        if (!(right.value() instanceof ScriptValue.Text suffix)) {
          throw right.expected("a string (use .to_s)");
        }
        yield join(List.of(text, suffix.value()), position);
      }
      case "*" -> join(Collections.nCopies((int) right.number(0, MAX_SIZE), text), position);
      case "%" -> format(text, right.flatten(), position);
      default -> throw position.notSupported(operator + " on a string");
    };
  }

  static ScriptValue join(List<Bytes> parts, Position position) {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    for (Bytes part : parts) {
      if (part.length() > MAX_SIZE - joined.size()) {
        throw position.error("This string would be over the limit of " + MAX_SIZE + " bytes.");
      }
      joined.writeBytes(part.array());
    }
    return new ScriptValue.Text(Bytes.wrap(joined.toByteArray()));
  }

  /** Ruby's {@code sprintf}. Read as Latin-1, each byte of the template stays itself. */
  static ScriptValue format(Bytes template, List<Argument> arguments, Position position) {
    Iterator<Argument> next = arguments.iterator();
    String formatted =
        DIRECTIVE
            .matcher(new String(template.array(), ISO_8859_1))
            .replaceAll(
                directive -> {
                  String kind = directive.group(4);
                  if (kind.equals("%")) {
                    return "%";
                  }
                  if (!next.hasNext()) {
                    throw position.error("The format has more directives than there are values.");
                  }
                  Argument argument = next.next();
                  try {
                    return Matcher.quoteReplacement(
                        switch (kind) {
                          case "d", "i" ->
                              String.format(
                                  Locale.ROOT,
                                  "%" + directive.group(1) + directive.group(2) + "d",
                                  argument.number());
                          case "x", "X", "o" ->
                              String.format(Locale.ROOT, directive.group(), argument.number());
                          case "f", "e" ->
                              String.format(Locale.ROOT, directive.group(), real(argument));
                          case "s" ->
                              String.format(
                                  Locale.ROOT,
                                  directive.group(),
                                  new String(argument.value().toBytes().array(), ISO_8859_1));
                          default -> throw position.notSupported("the format " + directive.group());
                        });
                  } catch (IllegalFormatException e) {
                    throw position.notSupported("the format " + directive.group());
                  }
                });
    return join(List.of(Bytes.wrap(formatted.getBytes(ISO_8859_1))), position);
  }
}
