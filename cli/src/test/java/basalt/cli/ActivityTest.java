package basalt.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import basalt.api.TableName;
import basalt.api.admin.Activity;
import basalt.api.admin.Activity.Backup;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.Snapshot;
import basalt.api.index.IndexSchema;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** What a node's status tells of the commands that are run against it. */
class ActivityTest {
  private static final TableName NAME = TableName.of("t");

  @TempDir Path folder;
  @AutoClose private BackedUpNode node;

  @BeforeEach
  void createTable() throws IOException {
    node = new BackedUpNode(folder);
    node.admin.createTable(TableSchema.of("t", FamilySchema.of("f")), List.of());
  }

  private Activity activity() {
    return node.admin.status().get(0).activity();
  }

  @Test
  void aBulkImportCountsAsWritesAndItsIndexUpkeepAsNothing() throws IOException {
    node.admin.createIndex(NAME, IndexSchema.on("i", IndexSchema.Column.of("f", "a")).asLocal());
    node.admin.awaitIndex(NAME, "i");
    Path file = folder.resolve("rows.csv");
    Files.write(
        file,
        IntStream.rangeClosed(0, 5000)
            .mapToObj(row -> row == 0 ? "id,a,b" : row + "," + row + "," + "v".repeat(1000))
            .toList());
    node.run(0, "import", "csv", file, "--table", "t");

    assertThat(activity().rates())
        .singleElement()
        .matches(rate -> rate.writesPerSecond() > 0 && rate.readsPerSecond() == 0);
    await().until(() -> activity().rates().isEmpty());
    assertThat(node.admin.status().get(0).regions())
        .filteredOn(region -> region.table().equals(NAME))
        .extracting(NodeStatus.Region::reads, NodeStatus.Region::writes)
        .containsExactly(tuple(0L, 5000L));
  }

  @Test
  @EnabledIfSystemProperty(named = "applications", matches = "true")
  void backupsAndRestoresAreToldApart() {
    node.put("t", "a", "v");
    node.admin.takeSnapshot(Snapshot.of("s", NAME));
    node.run(0, "backup", "s", node.backups);
    assertThat(activity().backups())
        .singleElement()
        .matches(copy -> copy.copiedBytes() > 0 && copy.copiedBytes() == copy.totalBytes());

    // The first finds its snapshot there, and the second sends it.
    for (boolean isSent : List.of(false, true)) {
      node.run(0, "restore", "s", node.backups, "--table", "copy" + isSent);
      long size = activity().backups().get(0).totalBytes();
      assertThat(activity().backups())
          .extracting(Backup::kind, Backup::table, Backup::copiedBytes)
          .containsExactly(
              tuple(Backup.Kind.COPY, "t", size),
              tuple(Backup.Kind.RESTORED, "t", isSent ? size : 0));
      node.admin.deleteSnapshot("s");
    }

    node.run(0, "backup", "--all", folder.resolve("all"));
    assertThat(activity().backups()).noneMatch(one -> one.kind() == Backup.Kind.CONTINUOUS);
    Instant end = Instant.now().plusSeconds(3);
    node.run(0, "backup", "t", folder.resolve("continuous"), "--continuous", "--until", end);
    assertThat(activity().backups()).anyMatch(one -> one.kind() == Backup.Kind.CONTINUOUS);
    assertThat(activity().streamReaders()).extracting(Activity.StreamReader::table).contains(NAME);
  }
}
