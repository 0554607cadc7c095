package basalt.kafka;

import static java.util.Objects.requireNonNull;

import basalt.api.ChangePosition;
import basalt.api.Shard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One task's part of a table.
 *
 * @param start of all rows, for as long as there are no offsets
 */
record Share(ChangePosition start, int task, int tasks) {
  private static final String START = "task.start";
  private static final String TASK = "task.index";
  private static final String TASKS = "task.count";

  static Share of(Map<String, String> settings) {
    return new Share(
        ChangePosition.parse(requireNonNull(settings.get(START))),
        Integer.parseInt(requireNonNull(settings.get(TASK))),
        Integer.parseInt(requireNonNull(settings.get(TASKS))));
  }

  Map<String, String> addTo(Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(
        Map.of(
            START, start.toString(), TASK, Integer.toString(task), TASKS, Integer.toString(tasks)));
    return all;
  }

  List<Shard> rows() {
    return start.divide(tasks).get(task).partitions().stream()
        .map(ChangePosition.Partition::shard)
        .toList();
  }
}
