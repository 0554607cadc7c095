package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.apache.hadoop.hbase.util.Bytes.toStringBinary;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Database;
import basalt.api.Selection;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import basalt.client.Basalt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The stock client and the tools know nothing of indexes, and all that they write keeps them. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class IndexIT {
  @AutoClose private static final Node NODE = new Node();
  private static final byte[] F = Node.FAMILY;
  private static final byte[] Q = Cells.QUALIFIER;
  private static final int ROWS = 100;

  @Parameter boolean salted;
  @TempDir Path folder;
  @AutoClose private final Database database = Basalt.connect("localhost:" + NODE.ports().rpc());
  private Table table;
  private String name;

  @BeforeEach
  void createTable(TestInfo test) throws IOException {
    name = test.getTestMethod().orElseThrow().getName() + salted;
    table = salted ? NODE.createSaltedTable(name, 3) : NODE.createTable(name, "00050");
    Cells.fill(table, ROWS, i -> toBytes(i % 7L));
    IndexSchema.Column column = IndexSchema.Column.of("f", "q");
    database.admin().createIndex(database.table(name).name(), IndexSchema.on("global", column));
    database
        .admin()
        .createIndex(database.table(name).name(), IndexSchema.on("local", column).asLocal());
    assertIndexed(name, ROWS);
  }

  @Test
  void everyKindOfWrite() throws Exception {
    table.put(Cells.put("new", toBytes("first")));
    table.put(Cells.put("00001", toBytes("changed")));
    table.increment(new Increment(toBytes("00002")).addColumn(F, Q, 40));
    table.append(new Append(toBytes("00003")).addColumn(F, Q, toBytes("more")));
    table.checkAndMutate(
        CheckAndMutate.newBuilder(toBytes("claimed"))
            .ifNotExists(F, Q)
            .build(Cells.put("claimed", Q)));
    table.mutateRow(
        RowMutations.of(
            List.of(new Delete(toBytes("00004")).addFamily(F, 1), Cells.put("00004", Q))));
    assertIndexed(name, ROWS + 2);

    long timestamp = table.get(new Get(toBytes("00064"))).rawCells()[0].getTimestamp();
    List<Delete> deletes =
        List.of(
            new Delete(toBytes("00060")),
            new Delete(toBytes("00061")).addFamily(F),
            new Delete(toBytes("00062")).addColumns(F, Q),
            new Delete(toBytes("00063")).addColumn(F, Q),
            new Delete(toBytes("00064")).addFamilyVersion(F, timestamp));
    table.batch(deletes, new Object[deletes.size()]);
    assertIndexed(name, ROWS + 2 - deletes.size());
  }

  @Test
  void truncatesImportsAndRestores() throws Exception {
    try (Admin admin = NODE.connection().getAdmin()) {
      admin.snapshot(name, table.getName());
      admin.disableTable(table.getName());
      admin.truncateTable(table.getName(), true);
      assertIndexed(name, 0);

      Path csv = Files.writeString(folder.resolve("rows.csv"), "id,q\n00001,z\n00070,y\n");
      NODE.succeed("import", "csv", csv, "--table", name, "--key", "id", "--family", "f");
      assertIndexed(name, 2);

      admin.disableTable(table.getName());
      admin.restoreSnapshot(name);
      admin.enableTable(table.getName());
      assertIndexed(name, ROWS);

      Path backups = folder.resolve("backups");
      NODE.succeed("backup", name, backups);
      NODE.succeed("restore", name, backups, "--table", name + "Copy");
      assertIndexed(name + "Copy", ROWS);
    }
  }

  /** Reads only the indexed column, so that a wrongly confirmed entry would show. */
  private void assertIndexed(String tableName, int rows) throws IOException {
    List<String> expected =
        Cells.scan(NODE.connection().getTable(TableName.valueOf(tableName)), new Scan()).stream()
            .sorted(Comparator.comparing(Result::value, Arrays::compareUnsigned))
            .map(result -> describe(result.getRow(), result.value()))
            .toList();
    assertThat(expected).hasSize(rows);
    Selection column = Selection.builder().column("f", "q").build();
    for (String index : List.of("global", "local")) {
      assertThat(database.table(tableName).scan(IndexScan.of(index).select(column)).stream())
          .as(index)
          .extracting(row -> describe(row.key().array(), row.cells().get(0).value().array()))
          .isEqualTo(expected);
    }
  }

  private static String describe(byte[] row, byte[] value) {
    return toStringBinary(row) + "=" + toStringBinary(value);
  }
}
