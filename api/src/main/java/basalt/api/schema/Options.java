package basalt.api.schema;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The named options of a table or family, kept exactly as the user gave them, known or not.
 *
 * @param attributes options such as VERSIONS, and the user's own metadata
 * @param configuration overrides of server settings, under HBase's keys
 */
public record Options(SortedMap<Bytes, Bytes> attributes, SortedMap<String, String> configuration) {
  public static final Options NONE = new Options(new TreeMap<>(), new TreeMap<>());

  public Options {
    attributes = Collections.unmodifiableSortedMap(new TreeMap<>(attributes));
    configuration = Collections.unmodifiableSortedMap(new TreeMap<>(configuration));
  }

  public Options with(String name, String value) {
    SortedMap<Bytes, Bytes> changed = new TreeMap<>(attributes);
    changed.put(Bytes.of(name), Bytes.of(value));
    return new Options(changed, configuration);
  }

  public Options without(String name) {
    SortedMap<Bytes, Bytes> changed = new TreeMap<>(attributes);
    changed.remove(Bytes.of(name));
    return new Options(changed, configuration);
  }

  /** Returns the attribute of this name, or else the configuration entry. */
  public Optional<String> text(String name) {
    return Optional.ofNullable(attributes.get(Bytes.of(name)))
        .map(Bytes::toText)
        .or(() -> Optional.ofNullable(configuration.get(name)));
  }

  /** Returns a whole number, and refuses one outside {@code min} to {@code max}. */
  public Optional<Long> number(String name, long min, long max) {
    return text(name)
        .map(
            text -> {
              String expected = "a whole number from " + min + " to " + max;
              try {
                long number = Long.parseLong(text.strip());
                if (number < min || number > max) {
                  throw refusal(name, text, expected);
                }
                return number;
              } catch (NumberFormatException e) {
                throw refusal(name, text, expected);
              }
            });
  }

  public Optional<Boolean> flag(String name) {
    return text(name)
        .map(
            text ->
                switch (text.toLowerCase(Locale.ROOT)) {
                  case "true" -> true;
                  case "false" -> false;
                  default -> throw refusal(name, text, "true or false");
                });
  }

  /** Returns the constant that the option names, in any case. */
  public <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
    List<E> choices = List.of(type.getEnumConstants());
    return text(name)
        .map(
            text ->
                choices.stream()
                    .filter(choice -> choice.name().equalsIgnoreCase(text))
                    .findFirst()
                    .orElseThrow(() -> refusal(name, text, "one of " + choices)));
  }

  private static BasaltException refusal(String name, String text, String expected) {
    return ErrorCode.INVALID_ARGUMENT.exception(
        "%s must be %s, not '%s'.", name, expected, Bytes.of(text).brief());
  }
}
