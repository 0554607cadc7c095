package basalt.cli;

import static basalt.cli.Commands.files;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Mutation;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.Snapshot;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackupTest {
  private static final TableName NAME = TableName.of("shop:t");

  @TempDir Path folder;
  private Commands source;
  private Commands target;
  private Path backups;

  /** The table has a file that two regions share, a delete marker, and a deleted family. */
  @BeforeEach
  void takeSnapshot() {
    source = new Commands(folder.resolve("source"));
    target = new Commands(folder.resolve("target"));
    backups = folder.resolve("backups");
    source.with(
        database -> {
          Admin admin = database.admin();
          admin.ensureNamespace("shop");
          admin.createTable(
              TableSchema.of(
                      "shop:t", FamilySchema.of("gone"), FamilySchema.of("f").with("VERSIONS", "3"))
                  .with("COMPACTION_ENABLED", "false"),
              List.of());
          for (int i = 0; i < 30; i++) {
            database
                .table(NAME)
                .write(
                    Mutation.put(Bytes.of("r" + i % 10))
                        .at(i)
                        .value("f", "q", Bytes.of("v" + i))
                        .value("gone", "q", Bytes.EMPTY));
          }
          admin.split(admin.regions(NAME).get(0).region(), Optional.of(Bytes.of("r5")));
          admin.deleteFamily(NAME, Bytes.of("gone"));
          database.table(NAME).write(Mutation.delete(Bytes.of("r7")));
          admin.takeSnapshot(Snapshot.of("first", NAME));
        });
  }

  @Test
  void aRestoredTableEqualsItsSourceAndOutlivesItsSnapshot() {
    source.succeed("backup", "first", backups);
    assertThat(target.succeed("restore", "first", backups)).contains("files copied: 2");
    target.with(
        database -> {
          assertThat(database.admin().snapshots())
              .extracting(Snapshot::name)
              .containsExactly("first");
          assertThat(database.admin().splitKeys(NAME)).containsExactly(Bytes.of("r5"));
          database.admin().deleteSnapshot("first");
          database.admin().sweep();
        });
    assertThat(target.cells("shop:t")).hasSize(27).isEqualTo(source.cells("shop:t"));
    assertThat(target.succeed("verify", target.data())).contains("store files checked: 2");
  }

  @Test
  void onlyNewFilesAreCopiedAndNoTableIsOverwritten() {
    source.succeed("backup", "first", backups);
    source.with(
        database -> {
          database.table(NAME).write(Mutation.put(Bytes.of("a")).value("f", "q", Bytes.EMPTY));
          database.admin().takeSnapshot(Snapshot.of("second", NAME));
        });
    assertThat(source.succeed("backup", "second", backups))
        .contains("files copied: 1", "already: 2");
    assertThat(source.succeed("backup", "second", backups)).contains("files copied: 0");
    assertThat(source.run(1, "restore", "first", backups)).contains("exists and was left");
    assertThat(source.succeed("restore", "first", backups, "--table", "old"))
        .contains("files copied: 0");
    assertThat(source.cells("old")).hasSize(27);
    assertThat(source.cells("shop:t")).hasSize(28);
  }

  @Test
  void aDamagedBackupIsFoundAndMendedAndItsRestoreGoesOn() throws IOException {
    source.succeed("backup", "first", backups);
    Path smaller =
        files(backups, ".store").stream()
            .min(Comparator.comparingLong(file -> file.toFile().length()))
            .orElseThrow();
    flipBit(smaller);
    assertThat(source.run(1, "verify", backups)).contains(smaller.getFileName().toString());
    assertThat(target.run(1, "restore", "first", backups)).contains("damaged");
    target.with(database -> database.admin().sweep());
    assertThat(source.succeed("backup", "first", backups)).contains("files copied: 1");
    assertThat(target.succeed("restore", "first", backups))
        .contains("files copied: 1", "already: 1");
    assertThat(target.cells("shop:t")).isEqualTo(source.cells("shop:t"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRestoreReplacesASnapshotThatIsNoLongerWhole(boolean wasSalvaged) throws IOException {
    List<Cell> cells = source.cells("shop:t");
    source.succeed("backup", "first", backups);
    for (Path file : files(source.data(), ".store")) {
      flipBit(file);
    }
    if (wasSalvaged) {
      source.succeed("salvage", "--accept");
    }
    assertThat(source.succeed("restore", "first", backups, "--table", "back"))
        .contains("is replaced", "files copied: 2");
    assertThat(source.cells("back")).isEqualTo(cells);
  }

  @Test
  void eitherCopyOfABackupsOwnFileIsEnough() throws IOException {
    source.succeed("backup", "first", backups);
    flipBit(backups.resolve("first.backup"));
    assertThat(source.run(1, "verify", backups)).contains("first.backup is damaged");
    target.succeed("restore", "first", backups);
    assertThat(target.cells("shop:t")).isEqualTo(source.cells("shop:t"));
    source.succeed("backup", "first", backups);
    source.succeed("verify", backups);
  }

  @Test
  void verifyNamesEachKindOfDamagedFile() throws IOException {
    source.with(database -> database.admin().sweep());
    for (String suffix : List.of(".store", ".manifest", ".catalog")) {
      for (Path file : files(source.data(), suffix)) {
        flipBit(file);
      }
      assertThat(source.run(1, "verify", source.data())).contains(suffix + " is damaged");
    }
    assertThat(source.run(2, "verify", folder)).contains("neither");
  }

  @Test
  void inspectPrintsEachKindOfFile() {
    source.with(
        database -> {
          database
              .table(NAME)
              .write(Mutation.put(Bytes.of("logged")).at(5).value("f", "q", Bytes.of("\n")));
          assertThat(inspectAll("log", ".log"))
              .contains("row='logged' qualifier='q' timestamp=5 type=PUT", "value='\\x0A'");
        });
    assertThat(inspectAll("data", ".store")).contains("value='v29'", "type=DELETE_FAMILY");
    assertThat(inspectAll("data", ".manifest")).contains("from='r5'");
    assertThat(source.run(2, "inspect", source.data().resolve("lock")))
        .contains("does not start as");
  }

  private String inspectAll(String subfolder, String suffix) {
    return files(source.data().resolve(subfolder), suffix).stream()
        .map(file -> source.succeed("inspect", file))
        .collect(Collectors.joining());
  }

  private static void flipBit(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[12] ^= 1;
    Files.write(file, bytes);
  }
}
