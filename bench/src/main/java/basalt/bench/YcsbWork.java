package basalt.bench;

import java.util.Map;
import site.ycsb.workloads.CoreWorkload;

/** YCSB's load and its mixes of operations, through the stock client. */
final class YcsbWork {
  private YcsbWork() {}

  /** Warms up by loading a table that is then dropped. */
  static Sample load(Trial trial) throws Exception {
    Options options = trial.options();
    UserTable scratch = new UserTable(trial.connection(), "warmup", options);
    UserTable.drop(trial.connection(), scratch.loaded());

    Meter.Step batch = trial.table().create();
    Sample sample = trial.meter().measure(options.threads, () -> batch);
    ScanWork.checkEveryRow(trial);
    trial.table().finishLoad();
    return sample;
  }

  static Sample mix(Trial trial, Map<String, Double> shares) throws Exception {
    Binding binding = new Binding(trial.connection(), trial.table().loaded());
    CoreWorkload workload = trial.table().workload(shares);
    return trial
        .meter()
        .warmUpAndMeasure(
            trial.options().threads, () -> workload.doTransaction(binding, null) ? 1 : 0);
  }
}
