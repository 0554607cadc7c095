package basalt.kafka;

import basalt.api.ChangePosition;
import basalt.api.TableName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/**
 * A connector's offsets, as Connect keeps them. Each task saves a position of all the table's rows:
 * its own as far as it has sent them, and the others as it found them. The furthest of all is where
 * each row goes on. So rows can pass between tasks, and nothing is lost or repeated.
 */
final class Offsets {
  /** Connect cannot list offsets, so a task asks for those of this many. */
  static final int MAX_TASKS = 256;

  private static final String POSITION = "position";

  private Offsets() {}

  /**
   * Connect finds an offset by these entries' bytes, so their order must be the same in any JVM.
   */
  static Map<String, String> partition(TableName table, int task) {
    return new TreeMap<>(Map.of("table", table.toString(), "task", Integer.toString(task)));
  }

  static Map<String, String> offset(Frontier sent) {
    return Map.of(POSITION, sent.ofAllRows().toString());
  }

  static Frontier load(OffsetStorageReader storage, TableName table, ChangePosition start) {
    List<ChangePosition> saved =
        storage
            .offsets(
                IntStream.range(0, MAX_TASKS).mapToObj(task -> partition(table, task)).toList())
            .values()
            .stream()
            .filter(Objects::nonNull)
            .map(offset -> ChangePosition.parse(String.valueOf(offset.get(POSITION))))
            .toList();
    if (saved.stream().anyMatch(position -> position.stream() != start.stream())) {
      throw new ConnectException(
          ("The offsets are of an earlier change stream of table %s, which has since been restored"
               + " or created again, or had its stream turned off. Reset them, and copy the table"
               + " anew.")
              .formatted(table));
    }
    Frontier sent = new Frontier(saved.isEmpty() ? start : saved.get(0));
    saved.forEach(sent::advance);
    return sent;
  }
}
