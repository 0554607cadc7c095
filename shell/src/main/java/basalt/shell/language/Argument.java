package basalt.shell.language;

import basalt.api.Bytes;
import java.util.List;
import java.util.Locale;

/** A value and where it was written. Asking for the wrong kind is an error at that place. */
public record Argument(ScriptValue value, Position position) {
  /** Returns a string's bytes, or a number's digits. */
  public Bytes bytes() {
    if (value instanceof ScriptValue.Text
        || value instanceof ScriptValue.Whole
        || value instanceof ScriptValue.Real
        || value instanceof ScriptValue.Truth) {
      return value.toBytes();
    }
    throw expected("a string");
  }

  public String text() {
    return bytes().toText();
  }

  /** Returns an integer, which may have been written in quotes. */
  public long number(long min, long max) {
    String wanted =
        min == Long.MIN_VALUE
            ? "a whole number"
            : max >= Integer.MAX_VALUE
                ? "a whole number from " + min + " up"
                : "a whole number from " + min + " to " + max;
    try {
      long number =
          value instanceof ScriptValue.Whole whole
              ? whole.value()
              : Long.parseLong(value.toBytes().toText().strip());
      if (number < min || number > max) {
        throw expected(wanted);
      }
      return number;
    } catch (NumberFormatException e) {
      throw expected(wanted);
    }
  }

  public long number() {
    return number(Long.MIN_VALUE, Long.MAX_VALUE);
  }

  public int count(int min) {
    return (int) number(min, Integer.MAX_VALUE);
  }

  /** Returns true or false, which may have been written in quotes. */
  public boolean flag() {
    return switch (value.toBytes().toText().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw expected("true or false");
    };
  }

  /** Returns the items of a list and of the lists in it, or any other value but nil by itself. */
  public List<Argument> flatten() {
    if (value instanceof ScriptValue.Array array) {
      return array.items().stream()
          .flatMap(item -> new Argument(item, position).flatten().stream())
          .toList();
    }
    return value instanceof ScriptValue.Nil ? List.of() : List.of(this);
  }

  public boolean isHash() {
    return value instanceof ScriptValue.Hash;
  }

  public List<ScriptValue.Entry> entries() {
    if (value instanceof ScriptValue.Hash hash) {
      return hash.entries();
    }
    throw expected("a hash such as {KEY => 'value'}");
  }

  public ScriptException expected(String what) {
    String found = value.inspect();
    return position.error(
        "Expected "
            + what
            + ", not "
            + (found.length() > 60 ? found.substring(0, 60) + "..." : found)
            + ".");
  }
}
