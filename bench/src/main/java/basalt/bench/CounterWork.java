package basalt.bench;

import java.util.BitSet;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** All threads increment one cell. Each count must be handed out exactly once. */
final class CounterWork {
  private static final TableName TABLE = TableName.valueOf("counter");
  private static final byte[] HITS = Bytes.toBytes("hits");

  private CounterWork() {}

  static Sample measure(Trial trial) throws Exception {
    try (Admin admin = trial.connection().getAdmin()) {
      admin.createTable(UserTable.describe(TABLE));
    }
    BitSet counts = new BitSet();
    Sample sample =
        trial
            .meter()
            .warmUpAndMeasure(
                trial.options().threads,
                () -> {
                  try (Table table = trial.connection().getTable(TABLE)) {
                    int index =
                        Math.toIntExact(
                            table.incrementColumnValue(HITS, UserTable.FAMILY, HITS, 1) - 1);
                    synchronized (counts) {
                      Meter.check(!counts.get(index), "a count was handed out twice");
                      counts.set(index);
                    }
                  }
                  return 1;
                });
    Meter.check(counts.cardinality() == counts.length(), "a count was passed over");
    return sample;
  }
}
