package basalt.shell.language;

import static basalt.shell.language.ScriptValue.Nil.NIL;

import basalt.api.Bytes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The methods of numbers, strings, lists and ranges. */
final class Methods {
  private static final Pattern LEADING_DIGITS = Pattern.compile("\\s*([-+]?\\d{1,18})");

  private Methods() {}

  /** Returns what a loop method goes through, or null if the name is not one. */
  static @Nullable Stream<ScriptValue> loop(
      String name, Argument receiver, List<Argument> arguments, Position position) {
    return switch (name) {
      case "each", "each_with_index", "map" -> items(receiver);
      case "times" -> LongStream.range(0, receiver.number()).mapToObj(ScriptValue::of);
      case "upto" ->
          items(
              new Argument(
                  new ScriptValue.Range(receiver.value(), at(arguments, 0, position).value(), true),
                  position));
      case "downto" -> steps(receiver.number(), at(arguments, 0, position).number(), -1);
      case "step" ->
          receiver.value() instanceof ScriptValue.Range range
              ? steps(
                  new Argument(range.first(), position).number(),
                  new Argument(range.last(), position).number() - (range.includesLast() ? 0 : 1),
                  at(arguments, 0, position).count(1))
              : steps(
                  receiver.number(),
                  at(arguments, 0, position).number(),
                  arguments.size() > 1 ? arguments.get(1).count(1) : 1);
      default -> null;
    };
  }

  static ScriptValue call(
      String name, Argument receiver, List<Argument> arguments, Position position) {
    ScriptValue value = receiver.value();
    return switch (name) {
      case "to_s" ->
          arguments.isEmpty()
              ? new ScriptValue.Text(value.toBytes())
              : ScriptValue.of(
                  Long.toString(receiver.number(), (int) arguments.get(0).number(2, 36)));
      case "to_i" ->
          ScriptValue.of(
              value instanceof ScriptValue.Real real
                  ? (long) real.value()
                  : leadingNumber(receiver.text()));
      case "to_a" -> collect(items(receiver), position);
      case "chr" -> new ScriptValue.Text(Bytes.wrap(new byte[] {(byte) receiver.number(0, 255)}));
      case "upcase" -> ScriptValue.of(receiver.text().toUpperCase(Locale.ROOT));
      case "downcase" -> ScriptValue.of(receiver.text().toLowerCase(Locale.ROOT));
      case "rjust", "ljust" -> pad(receiver.bytes(), arguments, name.equals("rjust"), position);
      case "size", "length" ->
          ScriptValue.of(
              value instanceof ScriptValue.Text
                  ? receiver.text().codePoints().count()
                  : list(receiver).size());
      case "first" -> items(receiver).findFirst().orElse(NIL);
      case "last" -> list(receiver).stream().reduce(NIL, (earlier, later) -> later);
      case "sample" ->
          list(receiver).isEmpty()
              ? NIL
              : list(receiver).get(ThreadLocalRandom.current().nextInt(list(receiver).size()));
      case "reverse" ->
          value instanceof ScriptValue.Text
              ? ScriptValue.of(new StringBuilder(receiver.text()).reverse().toString())
              : reversed(list(receiver));
      case "join" ->
          Operators.join(
              list(receiver).stream()
                  .flatMap(
                      item ->
                          Stream.of(
                              arguments.isEmpty() ? Bytes.EMPTY : arguments.get(0).bytes(),
                              item.toBytes()))
                  .skip(1)
                  .toList(),
              position);
      default -> throw position.notSupported("the method " + name);
    };
  }

  static ScriptValue collect(Stream<ScriptValue> values, Position position) {
    int limit = Operators.MAX_SIZE / 16;
    List<ScriptValue> items = values.limit(limit + 1L).toList();
    if (items.size() > limit) {
      throw position.error("This list would be over the limit of " + limit + " items.");
    }
    return new ScriptValue.Array(items);
  }

  private static List<ScriptValue> list(Argument receiver) {
    return ((ScriptValue.Array)
            (receiver.value() instanceof ScriptValue.Array array
                ? array
                : collect(items(receiver), receiver.position())))
        .items();
  }

  private static ScriptValue reversed(List<ScriptValue> items) {
    List<ScriptValue> copy = new ArrayList<>(items);
    Collections.reverse(copy);
    return new ScriptValue.Array(copy);
  }

  private static Stream<ScriptValue> items(Argument receiver) {
    if (receiver.value() instanceof ScriptValue.Array array) {
      return array.items().stream();
    }
    if (receiver.value() instanceof ScriptValue.Range range
        && range.first() instanceof ScriptValue.Whole first
        && range.last() instanceof ScriptValue.Whole last) {
      return steps(first.value(), last.value() - (range.includesLast() ? 0 : 1), 1);
    }
    if (receiver.value() instanceof ScriptValue.Range range
        && range.first() instanceof ScriptValue.Text first
        && range.last() instanceof ScriptValue.Text last) {
      Comparator<String> order =
          Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());
      int stop = range.includesLast() ? 1 : 0;
      return Stream.iterate(
              first.value().toText(),
              text -> order.compare(text, last.value().toText()) < stop,
              Methods::successor)
          .map(ScriptValue::of);
    }
    throw receiver.expected("a list, or a range of whole numbers or strings");
  }

  /** Counts on as an odometer does: 'az' is followed by 'ba', and '99' by '100'. */
  private static String successor(String text) {
    StringBuilder next = new StringBuilder(text);
    for (int i = text.length() - 1; i >= 0; i--) {
      int wrapped = "zZ9".indexOf(text.charAt(i));
      next.setCharAt(i, wrapped < 0 ? (char) (text.charAt(i) + 1) : "aA0".charAt(wrapped));
      if (wrapped < 0) {
        return next.toString();
      }
      if (i == 0 || !Character.isLetterOrDigit(text.charAt(i - 1))) {
        return next.insert(i, "aA1".charAt(wrapped)).toString();
      }
    }
    return "\0";
  }

  private static Stream<ScriptValue> steps(long first, long last, long step) {
    return LongStream.iterate(
            first,
            number ->
                step > 0 ? number <= last && number >= first : number >= last && number <= first,
            number -> number + step)
        .mapToObj(ScriptValue::of);
  }

  private static ScriptValue pad(
      Bytes text, List<Argument> arguments, boolean onLeft, Position position) {
    String filler = arguments.size() > 1 ? arguments.get(1).text() : " ";
    int missing =
        (int)
            Math.max(
                0,
                at(arguments, 0, position).number(0, Operators.MAX_SIZE)
                    - text.toText().codePoints().count());
    if (filler.isEmpty()) {
      throw arguments.get(1).expected("something to pad with");
    }
    Bytes padding = Bytes.of(filler.repeat(missing / filler.length() + 1).substring(0, missing));
    return Operators.join(onLeft ? List.of(padding, text) : List.of(text, padding), position);
  }

  private static long leadingNumber(String text) {
    Matcher digits = LEADING_DIGITS.matcher(text);
    return digits.lookingAt() ? Long.parseLong(digits.group(1)) : 0;
  }

  static Argument at(List<Argument> arguments, int index, Position position) {
    if (index >= arguments.size()) {
      throw position.error("This takes at least " + (index + 1) + " argument(s).");
    }
    return arguments.get(index);
  }
}
