package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowHistoryTest {
  /**
   * An operation is its kind, what it expected, its value, its start and its end, or - for none.
   */
  @ParameterizedTest
  @CsvSource({
    "true, WRITE 0 1 0 9; READ 0 0 1 2; READ 0 1 3 4",
    "false, WRITE 0 1 0 9; READ 0 1 1 2; READ 0 0 3 4",
    "false, WRITE 0 1 0 1; WRITE 0 2 2 3; READ 0 1 4 5",
    "false, WRITE 0 1 0 1; READ 0 0 2 3",
    "true, WRITE 0 1 0 -; WRITE 0 2 2 3; READ 0 1 4 5",
    "true, WRITE 0 1 0 -; READ 0 0 4 5",
    "false, READ 0 1 0 1; WRITE 0 1 2 -",
    "false, READ 0 7 0 1",
    "false, SWAP 0 1 0 5; SWAP 0 2 0 5",
    "true, SWAP 0 1 0 5; REFUSED_SWAP 0 2 0 5",
    "false, REFUSED_SWAP 0 2 0 5",
    "true, WRITE 0 1 0 -; REFUSED_SWAP 0 2 1 5",
    "false, WRITE 0 1 0 -; REFUSED_SWAP 0 2 1 5; READ 0 0 6 7",
    "true, COUNT 0 2 0 5; COUNT 0 1 1 4; READ 0 2 6 7",
    "true, COUNT 0 0 0 -; COUNT 0 2 1 4",
    "false, COUNT 0 1 0 5; COUNT 0 1 1 4",
    "false, COUNT 0 2 0 1",
    "false, COUNT 0 1 0 1; READ 0 0 2 3"
  })
  void tellsWhetherOneOrderExplainsEverything(boolean isLinearizable, String operations) {
    RowHistory history = new RowHistory();
    for (String operation : operations.split("; ")) {
      String[] words = operation.split(" ");
      long[] numbers =
          Arrays.stream(words)
              .skip(1)
              .mapToLong(word -> word.equals("-") ? RowHistory.NEVER : Long.parseLong(word))
              .toArray();
      history.add(
          "row",
          new RowHistory.Operation(
              RowHistory.Kind.valueOf(words[0]), numbers[0], numbers[1], numbers[2], numbers[3]));
    }
    assertThat(history.violations().isEmpty()).isEqualTo(isLinearizable);
  }
}
