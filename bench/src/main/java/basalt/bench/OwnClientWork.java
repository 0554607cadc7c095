package basalt.bench;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.Row;
import basalt.api.Table;
import basalt.client.Basalt;
import java.util.Map;
import org.apache.hadoop.hbase.client.Admin;
import site.ycsb.workloads.CoreWorkload;

/** YCSB C by each server's own client: Basalt's Java client, or HBase's. */
final class OwnClientWork {
  private static final Map<String, Double> READS = Map.of("read", 1.0);

  private OwnClientWork() {}

  static Sample measure(Trial trial) throws Exception {
    if (trial.peer() != Peer.BASALT) {
      return YcsbWork.mix(trial, READS);
    }
    try (Admin admin = trial.connection().getAdmin();
        Database database = Basalt.connect(admin.getMaster().getAddress().toString())) {
      Table table = database.table(trial.table().loaded().getNameAsString());
      Binding binding =
          new Binding(trial.connection(), trial.table().name()) {
            @Override
            void get(byte[] key) {
              Row row = table.get(Bytes.wrap(key));
              CheckedValues.checkCount(row.cells().size());
              Bytes previous = Bytes.EMPTY;
              for (Cell cell : row.cells()) {
                Meter.check(
                    cell.row().equals(row.key()) && cell.qualifier().compareTo(previous) > 0,
                    "a cell is of another row, or comes twice");
                CheckedValues.checkValue(key, cell.qualifier().array(), cell.value().array());
                previous = cell.qualifier();
              }
            }
          };
      CoreWorkload workload = trial.table().workload(READS);
      return trial
          .meter()
          .warmUpAndMeasure(
              trial.options().threads, () -> workload.doTransaction(binding, null) ? 1 : 0);
    }
  }
}
