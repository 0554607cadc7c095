package basalt.bench;

import java.util.Map;
import site.ycsb.workloads.CoreWorkload;

/** YCSB's load and its mixes of operations, through the stock client. */
final class YcsbWork {
  private static final int WARMUP_ROWS = 200_000;

  private YcsbWork() {}

  /** Warms up by loading tables that are then dropped. */
  static void warmUpLoads(Trial trial) throws Exception {
    BenchOptions options = trial.options();
    trial
        .meter()
        .warmUp(
            () -> {
              UserTable.drop(
                  trial.connection(),
                  new UserTable(
                          trial.connection(),
                          "warmup",
                          options,
                          Math.min(options.rows, WARMUP_ROWS))
                      .loaded());
              return 0;
            });
  }

  /** Loads a table of its own with no warm-up, so the JIT compiler's work counts. */
  static Sample firstLoad(Trial trial) throws Exception {
    UserTable table = new UserTable(trial.connection(), "first", trial.options());
    Sample sample =
        measureLoad(
            new Trial(trial.peer(), trial.connection(), table, trial.meter(), trial.options()));
    UserTable.drop(trial.connection(), table.name());
    return sample;
  }

  static Sample load(Trial trial) throws Exception {
    warmUpLoads(trial);
    return measureLoad(trial);
  }

  private static Sample measureLoad(Trial trial) throws Exception {
    Meter.Step batch = trial.table().create();
    Sample sample = trial.meter().measure(trial.options().threads, () -> batch);
    ScanWork.checkEveryRow(trial);
    trial.table().finishLoad();
    return sample;
  }

  static Sample mix(Trial trial, Map<String, Double> shares) throws Exception {
    return mix(trial, UserTable.USUAL_KEYS, shares);
  }

  static Sample mix(Trial trial, String keys, Map<String, Double> shares) throws Exception {
    Binding binding = trial.table().binding();
    CoreWorkload workload = trial.table().workload(keys, shares);
    return trial
        .meter()
        .warmUpAndMeasure(
            trial.options().threads, () -> workload.doTransaction(binding, null) ? 1 : 0);
  }
}
