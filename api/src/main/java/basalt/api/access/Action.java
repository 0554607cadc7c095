package basalt.api.access;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A kind of right, as in HBase. None implies another. */
public enum Action {
  READ('R'),
  WRITE('W'),
  /** Calls a table's own endpoints. */
  EXEC('X'),
  /** Creates, changes and drops tables. */
  CREATE('C'),
  ADMIN('A');

  public static final Set<Action> ALL = Set.of(values());

  private final char letter;

  Action(char letter) {
    this.letter = letter;
  }

  /** Reads letters such as {@code RW}. */
  public static Set<Action> parse(String letters) {
    return letters
        .toUpperCase(Locale.ROOT)
        .chars()
        .mapToObj(
            letter ->
                Stream.of(values())
                    .filter(action -> action.letter == letter)
                    .findFirst()
                    .orElseThrow(
                        () ->
                            ErrorCode.INVALID_ARGUMENT.exception(
                                "Rights are letters out of RWXCA, not '%s'.",
                                Bytes.of(letters).brief())))
        .collect(Collectors.toUnmodifiableSet());
  }

  public static String letters(Set<Action> actions) {
    return actions.stream()
        .sorted()
        .map(action -> String.valueOf(action.letter))
        .collect(Collectors.joining());
  }
}
