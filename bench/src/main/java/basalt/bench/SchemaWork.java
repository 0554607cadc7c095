package basalt.bench;

import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.util.Bytes;

/** Creates, disables and deletes a table of many regions: all three are one operation. */
final class SchemaWork {
  private static final TableName TABLE = TableName.valueOf("many_regions");
  private static final int REGIONS = 100;

  private SchemaWork() {}

  static Sample measure(Trial trial) throws Exception {
    try (Admin admin = trial.connection().getAdmin()) {
      return trial
          .meter()
          .warmUpAndMeasure(
              1,
              () -> {
                admin.createTable(
                    UserTable.describe(TABLE), Bytes.toBytes("a"), Bytes.toBytes("z"), REGIONS);
                Meter.check(admin.getRegions(TABLE).size() == REGIONS, "a new table lacks regions");
                UserTable.drop(trial.connection(), TABLE);
                Meter.check(!admin.tableExists(TABLE), "a deleted table still exists");
                return 1;
              });
    }
  }
}
