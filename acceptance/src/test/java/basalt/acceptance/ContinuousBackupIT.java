package basalt.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.WriteBuffer;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A cluster is backed up to HDFS by a command that runs on, and is killed. */
@EnabledIfSystemProperty(named = OutsideJars.APPLICATIONS, matches = "true")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ContinuousBackupIT {
  private static final TableName NAME = TableName.of("t");

  @TempDir Path scratch;
  private HdfsCluster cluster;
  private Database database;

  @Test
  void aTableThatWasCreatedAndDroppedMeanwhileIsRestored() throws Exception {
    try (HdfsCluster opened = new HdfsCluster(scratch.resolve("cluster"), Optional.empty());
        Database connected = opened.connect()) {
      cluster = opened;
      database = connected;
      String folder = cluster.home("backups");
      Process backup = startBackup(folder);
      long moment;
      List<Row> expected;
      try {
        database
            .admin()
            .createTable(TableSchema.of("t", FamilySchema.of("f")), List.of(Bytes.of("5")));
        write("first");
        awaitOutput("Table t is backed up from");
        awaitCovered(folder, Instant.now());
        write("second");
        backup.destroyForcibly().waitFor();
        write("while it is down");
        expected = rows();
        moment = System.currentTimeMillis();
        backup = startBackup(folder);
        await().until(() -> System.currentTimeMillis() > moment);
        write("mistake");
        awaitCovered(folder, Instant.now());
        database.admin().disableTable(NAME);
        database.admin().deleteTable(NAME);
        awaitOutput("Table t was dropped");

        Program restore = cluster.basalt("restore", "--all", folder, "--to", moment);
        assertThat(restore.exitCode()).as(restore.output()).isZero();
        assertThat(rows()).isEqualTo(expected);
        awaitOutput("Table t was restored or created again");
        assertThat(backup.isAlive()).isTrue();
      } finally {
        backup.destroyForcibly().waitFor();
      }
    }
  }

  private Process startBackup(String folder) throws Exception {
    return cluster
        .command("ada", "backup", "--all", folder, "--continuous", "--interval", "1s")
        .redirectErrorStream(true)
        .redirectOutput(scratch.resolve("output").toFile())
        .start();
  }

  private void awaitOutput(String text) {
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(() -> assertThat(scratch.resolve("output")).content().contains(text));
  }

  private void awaitCovered(String folder, Instant time) {
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(
            () -> {
              String listed = cluster.basalt("restore", "--list", folder).output();
              assertThat(listed).containsPattern("(?m)^t: \\S+ to \\S+$");
              assertThat(Instant.parse(listed.replaceAll("(?sm).*^t: \\S+ to (\\S+).*", "$1")))
                  .isAfter(time);
            });
  }

  private void write(String value) {
    try (WriteBuffer buffer = database.table(NAME).buffer()) {
      IntStream.range(0, 10_000)
          .forEach(
              row ->
                  buffer.add(
                      Mutation.put(Bytes.of(Integer.toString(row)))
                          .value("f", "q", Bytes.of(value))));
    }
  }

  private List<Row> rows() {
    return database.table(NAME).scan(Scan.ALL).stream().toList();
  }
}
