package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.bench.peer.Launch;
import basalt.bench.peer.Ports;
import basalt.bench.peer.ServerProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HbaseImportIT {
  private static final TableName NAME = TableName.valueOf("shop:orders");
  private static final byte[] OTHER = toBytes("g");

  @Test
  void aTableIsCopiedAndThenCaughtUp(@TempDir Path folder) throws Exception {
    Ports ports = Ports.free();
    ServerProcess hbase =
        new ServerProcess(
            Launch.hbase(
                List.of("-Xmx512m", "-XX:TieredStopAtLevel=1"), folder.resolve("hbase"), ports),
            folder.resolve("log"));
    try (Node node = new Node();
        Connection connection = ConnectionFactory.createConnection(ports.clientSettings());
        Admin admin = connection.getAdmin()) {
      admin.createNamespace(NamespaceDescriptor.create("shop").build());
      admin.createTable(
          TableDescriptorBuilder.newBuilder(NAME)
              .setColumnFamily(
                  ColumnFamilyDescriptorBuilder.newBuilder(Node.FAMILY).setMaxVersions(3).build())
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of(OTHER))
              .build(),
          new byte[][] {toBytes("r5")});
      Table source = connection.getTable(NAME);
      List<Put> puts = new ArrayList<>();
      for (int i = 0; i < 3000; i++) {
        puts.add(
            new Put(toBytes("r" + i % 1000), 1 + i / 1000)
                .addColumn(Node.FAMILY, toBytes(-1), toBytes(i))
                .addColumn(OTHER, null, new byte[2000]));
      }
      source.put(puts);
      admin.flush(NAME);
      String master = "127.0.0.1:" + ports.auxiliary();
      assertThat(node.succeed("import", "hbase", NAME, "--from", master, "--verify"))
          .contains("rows written: 1,000", "cells verified: 4,000");

      source.delete(new Delete(toBytes("r1"), 100));
      source.delete(new Delete(toBytes("r2")).addColumns(Node.FAMILY, toBytes(-1), 100));
      source.put(new Put(toBytes("r1"), 101).addColumn(OTHER, null, toBytes("again")));
      Program stale =
          node.run("import", "hbase", NAME, "--from", master, "--since", 200, "--verify");
      assertThat(stale.exitCode()).isOne();
      assertThat(stale.output()).contains("differ", "'r1'");
      assertThat(
              node.succeed("import", "hbase", NAME, "--from", master, "--since", 100, "--verify"))
          .contains("rows written: 2", "delete markers written: 3");

      // This marker has the old timestamp of the version that it deletes.
      source.delete(new Delete(toBytes("r3")).addColumn(Node.FAMILY, toBytes(-1)));
      node.succeed("import", "hbase", NAME, "--from", master, "--since", 200, "--verify");
      Table copy = node.connection().getTable(NAME);
      assertThat(Cells.everyVersion(copy)).hasSize(3993).isEqualTo(Cells.everyVersion(source));
      assertThat(copy.getRegionLocator().getStartKeys()).hasNumberOfRows(2);
      assertThat(copy.getDescriptor().getColumnFamily(Node.FAMILY).getMaxVersions()).isEqualTo(3);
    } finally {
      hbase.kill();
    }
  }
}
