package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.Table;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The MapReduce programs that come with HBase. */
@EnabledIfSystemProperty(named = OutsideJars.APPLICATIONS, matches = "true")
class MapReduceToolsIT {
  @AutoClose private final Node node = new Node();
  @TempDir private Path scratch;

  private void run(String tool, Object... arguments) throws Exception {
    Configuration site = new Configuration(false);
    site.set("hbase.zookeeper.quorum", "127.0.0.1:" + node.ports().zooKeeper());
    run(site, scratch, "mapreduce." + tool, arguments);
  }

  /** The jars for Spark include these programs and Hadoop's local runner. */
  static void run(Configuration site, Path scratch, String tool, Object... arguments)
      throws Exception {
    MapReduceIT.runLocally(site, scratch);
    OutsideJars.writeSite(site, scratch);
    ProcessBuilder command =
        OutsideJars.java(
            scratch + File.pathSeparator + OutsideJars.ofApplication("spark"),
            "org.apache.hadoop.hbase." + tool);
    Stream.of(arguments).map(Object::toString).forEach(command.command()::add);
    Program.succeed(command);
  }

  @Test
  void aTableIsImportedCountedCopiedExportedAndSynchronized() throws Exception {
    Table source = node.createTable("source", "m");
    Path lines = Files.writeString(scratch.resolve("in.tsv"), "a\t1\nb\t2\nz\t3\n");
    run("ImportTsv", "-Dimporttsv.columns=HBASE_ROW_KEY,f:q", "source", lines);
    assertThat(Cells.get(source, "z")).isEqualTo(toBytes("3"));
    List<String> cells = Cells.everyVersion(source);

    run("RowCounter", "source", "--expectedCount=3");
    run("CellCounter", "source", scratch.resolve("counts"));
    assertThat(scratch.resolve("counts/part-r-00000")).content().contains("Total ROWS\t3");

    Table copy = node.createTable("copy");
    run("CopyTable", "--new.name=copy", "source");
    assertThat(Cells.everyVersion(copy)).isEqualTo(cells);

    Table imported = node.createTable("imported");
    run("Export", "source", scratch.resolve("export"));
    run("Import", "imported", scratch.resolve("export"));
    assertThat(Cells.everyVersion(imported)).isEqualTo(cells);

    copy.put(Cells.put("extra", toBytes("4")));
    run("HashTable", "source", scratch.resolve("hashes"));
    run("SyncTable", scratch.resolve("hashes"), "source", "copy");
    assertThat(Cells.everyVersion(copy)).isEqualTo(cells);
  }
}
