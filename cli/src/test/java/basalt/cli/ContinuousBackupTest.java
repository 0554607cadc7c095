package basalt.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Mutation;
import basalt.api.TableName;
import basalt.api.access.Action;
import basalt.api.access.Grant;
import basalt.api.access.PolicyChange;
import basalt.api.access.Scope;
import basalt.api.admin.Snapshot;
import basalt.api.admin.TableStatus;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.runtime.Clock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class ContinuousBackupTest {
  private static final TableName NAME = TableName.of("t");

  @TempDir Path folder;
  @AutoClose private BackedUpNode node;
  private Path backups;

  @BeforeEach
  void createTable() throws IOException {
    node = new BackedUpNode(folder);
    backups = node.backups;
    node.admin.createTable(
        TableSchema.of("t", FamilySchema.of("f"), FamilySchema.of("g")), List.of());
    node.put("t", "a", "first");
  }

  private String restore(int status, Object time, Object... more) {
    return node.run(
        status,
        Stream.concat(Stream.of("restore", "t", backups, "--to", time), Stream.of(more)).toArray());
  }

  @Test
  void aMistakeIsUndoneAndTheTableIsReplacedOnlyIfAsked() {
    node.catchUp(0, "t");
    node.put("t", "b", "second");
    Grant grant = new Grant("eve", Scope.of(NAME), Action.parse("R"));
    node.admin.access().change(new PolicyChange.Give(grant, true));
    List<Cell> before = node.cells("t");
    Instant moment = Instant.ofEpochMilli(node.moment("t"));
    node.database.table(NAME).write(Mutation.delete(Bytes.of("a")));
    node.admin.alterTable(NAME, schema -> schema.with("STATE", "spoilt"));
    List<Cell> after = node.cells("t");
    node.catchUp(0, "t");

    assertThat(restore(1, moment)).contains("Table t exists, and nothing was restored");
    assertThat(restore(2, "2001-01-01T00:00Z", "--replace"))
        .containsPattern("It covers 20\\S+ to 20");
    assertThat(restore(2, moment.plusSeconds(3600), "--replace")).contains("It covers");
    assertThat(node.cells("t")).isEqualTo(after);

    assertThat(restore(0, moment, "--replace"))
        .contains("The schema of table t changed between", "Could not grant R on table t for eve");
    assertThat(node.cells("t")).isEqualTo(before);
    assertThat(node.admin.table(NAME).schema().options().text("STATE")).isEmpty();

    node.admin.cloneSnapshot(node.admin.snapshots().get(0).name(), TableName.of("replaced"));
    assertThat(node.cells("replaced")).isEqualTo(after);

    restore(0, "latest", "--table", "other:latest");
    assertThat(node.cells("other:latest")).isEqualTo(after);
    assertThat(node.admin.table(TableName.of("other:latest")).schema().options().text("STATE"))
        .contains("spoilt");
    assertThat(node.catchUp(0, "t")).contains("Table t was restored or created again");
  }

  @Test
  void changesThatExpiredUnreadAreAnErrorAndAGap() {
    node.admin.alterTable(NAME, schema -> schema.with("CHANGE_RETENTION", "1"));
    node.catchUp(0, "t");
    node.put("t", "b", "missed");
    long missed = node.moment("t");
    await().pollInterval(Duration.ofMillis(10)).until(() -> Clock.SYSTEM.millis() > missed + 1000);

    assertThat(node.catchUp(1, "t")).contains("has a gap after", "has not kept all its changes");
    assertThat(restore(2, missed, "--table", "u")).contains("does not have table t");
    restore(0, "latest", "--table", "u");
    assertThat(node.cells("u")).isEqualTo(node.cells("t")).hasSize(2);
  }

  @Test
  void aFamilyThatIsDeletedAndAddedUnseenLeavesAGapAndStaysEmpty() {
    node.database.table(NAME).write(Mutation.put(Bytes.of("a")).value("g", "q", Bytes.of("old")));
    node.catchUp(0, "t");
    node.database.table(NAME).write(Mutation.put(Bytes.of("b")).value("g", "q", Bytes.of("lost")));
    long missed = node.moment("t");
    node.admin.deleteFamily(NAME, Bytes.of("g"));
    node.admin.addFamily(NAME, FamilySchema.of("g"));

    assertThat(node.catchUp(0, "t")).contains("has lost a family");
    assertThat(restore(2, missed, "--table", "u")).contains("does not have table t");
    restore(0, "latest", "--table", "u");
    assertThat(node.cells("u")).isEqualTo(node.cells("t")).hasSize(1);
  }

  @Test
  @EnabledIfSystemProperty(named = "applications", matches = "true")
  void whatIsOlderThanItsKeepIsDeletedAndOtherSnapshotsStay() {
    node.admin.takeSnapshot(Snapshot.of("mine", NAME));
    node.run(0, "backup", "mine", backups);
    node.catchUp(0, "t");
    node.put("t", "b", "second");
    long early = node.moment("t");
    node.catchUp(0, "t");
    List<Path> old =
        Stream.concat(
                Commands.files(backups, ".changes").stream(),
                Commands.files(backups, ".backup").stream().limit(1))
            .toList();
    assertThat(old).hasSizeGreaterThan(1);

    await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              node.put("t", "c", "later");
              node.catchUp(0, "t", "--keep", "1s");
              return old.stream().noneMatch(Files::exists);
            });
    Commands.execute(0, "verify", backups);
    assertThat(restore(2, early, "--table", "u")).contains("does not have table t");
    restore(0, "latest", "--table", "u");
    assertThat(node.cells("u")).isEqualTo(node.cells("t"));
    node.admin.deleteSnapshot("mine");
    node.run(0, "restore", "mine", backups, "--table", "mine");
    assertThat(node.cells("mine")).hasSize(1);
  }

  @Test
  @EnabledIfSystemProperty(named = "applications", matches = "true")
  void aDamagedOrMissingFileIsNamedAndNeverRestored() throws IOException {
    node.catchUp(0, "t");
    node.put("t", "b", "second");
    node.catchUp(0, "t");
    List<Cell> expected = node.cells("t");
    node.drop("t");

    for (String ending : List.of(".history", ".definitions", ".backup", ".changes", ".store")) {
      Path file = Commands.files(backups, ending).get(0);
      Path copy = Path.of(file + ".copy");
      byte[] sound = Files.readAllBytes(file);
      byte[] damaged = sound.clone();
      damaged[sound.length / 2] ^= 1;
      Files.write(file, damaged);
      assertThat(Commands.execute(1, "verify", backups)).contains(file.toString());
      List<Path> all = Files.exists(copy) ? List.of(file, copy) : List.of(file);
      if (all.contains(copy)) {
        restore(0, "latest");
        assertThat(node.cells("t")).isEqualTo(expected);
        node.drop("t");
        Files.write(copy, damaged);
      }
      assertThat(restore(1, "latest")).contains(file.toString());
      for (Path one : all) {
        Files.delete(one);
      }
      assertThat(restore(1, "latest")).contains("is missing");
      assertThat(Commands.execute(1, "verify", backups)).contains("is missing");
      assertThat(node.admin.tables()).extracting(TableStatus::name).containsExactly(TableName.META);
      for (Path one : all) {
        Files.write(one, sound);
      }
    }
  }

  @Test
  void aWrongCommandSaysWhatIsWrong() {
    assertThat(node.catchUp(1, "none")).contains("none does not exist");
    assertThat(node.run(2, "restore", "--all", folder)).contains("has no continuous backup");
    assertThat(node.catchUp(2, "t", "--keep", "week")).contains("'week' is no duration");
    assertThat(node.run(2, "backup", "t", backups, "--until", "now")).contains("--continuous");
    assertThat(node.run(2, "backup", backups)).contains("or --all");
    node.catchUp(0, "t");
    assertThat(node.catchUp(2, "--all")).contains("holds a continuous backup of t");
    assertThat(node.run(2, "backup", "snapshot", backups)).contains("Use another folder");
    assertThat(node.run(2, "restore", "t", backups)).contains("add --to");
    assertThat(node.run(2, "restore", "u", backups, "--to", "latest")).contains("It has: t");
    assertThat(node.run(0, "restore", "--list", backups)).containsPattern("t: 20\\S+");
    assertThat(new Commands(folder.resolve("other")).run(2, "backup", "--all", backups))
        .contains("another database");
  }
}
