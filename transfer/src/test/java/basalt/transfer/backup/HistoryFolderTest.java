package basalt.transfer.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Change;
import basalt.api.ChangeCursor;
import basalt.api.ChangePosition;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Origin;
import basalt.api.Shard;
import basalt.api.access.Action;
import basalt.api.access.Grant;
import basalt.api.access.Policy;
import basalt.api.access.Scope;
import basalt.api.admin.Namespace;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.storage.bulk.Definitions;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import basalt.storage.io.Format;
import basalt.storage.io.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryFolderTest {
  private static final Bytes ROW = Bytes.of("row");
  private static final Definitions.Entry TABLE =
      new Definitions.Entry(
          TableSchema.of("n:t", FamilySchema.of("f").with("TTL", "5")).with("A", "b"),
          Set.of(7L),
          -3);
  private static final Definitions DEFINITIONS =
      new Definitions(
          List.of(Namespace.of("n")),
          List.of(TABLE),
          Policy.EMPTY.withGrants(List.of(new Grant("eve", Scope.GLOBAL, Action.parse("R")))));
  private static final ChangePosition POSITION =
      new ChangePosition(
          -9,
          List.of(new ChangePosition.Partition(new Shard(0, KeyRange.ALL), ChangeCursor.at(40))));
  private static final Chain CHAIN =
      new Chain(
          TABLE.name(),
          -5,
          -9,
          Set.of(7L),
          Optional.of(POSITION),
          1,
          20,
          39,
          List.of(new Chain.Base("s", 12, 0, 100, -1)));
  private static final History HISTORY =
      new History(
          -1, "cluster", "all", 1000, 50, List.of(new History.Version(0, 10)), List.of(CHAIN));
  private static final List<Change> CHANGES =
      List.of(
          new Change.OfRow(
              ROW,
              List.of(
                  new Cell(ROW, Bytes.of("f"), ROW, 30, CellType.PUT, ROW, 0),
                  new Cell(ROW, Bytes.of("f"), ROW, 4, CellType.DELETE_COLUMN, Bytes.EMPTY)),
              30,
              true,
              new Origin(List.of(new UUID(1, 2)), 29, 3, true)),
          new Change.Truncation(new KeyRange(ROW, Bytes.EMPTY), new Bucket(1, 4), 31));

  @TempDir Path root;
  @AutoClose private Disk disk;
  private HistoryFolder folder;

  @BeforeEach
  void fill() throws IOException {
    disk = LocalDisk.open(root);
    folder = new HistoryFolder(disk);
    folder.commit(HISTORY);
    folder.add(10, DEFINITIONS);
    Encoder changes = new Encoder();
    CHANGES.forEach(change -> ChangeFile.append(changes, change));
    folder.add(CHAIN.id(), 0, 40, changes);
  }

  private List<Object> readAll() throws IOException {
    return List.of(
        folder.read(),
        folder.definitions(HISTORY.versions().get(0)),
        folder.changes(CHAIN, 0).changes());
  }

  @Test
  void whatIsWrittenIsRead() throws IOException {
    assertThat(readAll()).containsExactly(HISTORY, DEFINITIONS, CHANGES);
  }

  @Test
  void ofTwoBackupsTheOneThatCommittedLastGoesOn() throws IOException {
    HistoryFolder other = new HistoryFolder(disk);
    other.commit(other.read());
    assertThatThrownBy(() -> folder.commit(HISTORY)).hasMessageContaining("Another backup");
    assertThatThrownBy(() -> folder.add(CHAIN.id(), 1, 50, new Encoder()))
        .hasMessageContaining("Another backup");
    other.commit(HISTORY);
  }

  @Test
  void aFileOfChangesUnderAnotherNameIsDamage() throws IOException {
    Path changes = root.resolve("changes/" + Long.toHexString(CHAIN.id()));
    Files.copy(changes.resolve("0.changes"), changes.resolve("1.changes"));
    assertThatThrownBy(() -> folder.changes(CHAIN, 1)).hasMessageContaining("under another name");
  }

  /** The checksums are made to fit, so that the parsers meet the wrong bytes. */
  @Test
  void anyBytesAreParsedOrReportedAsDamage() throws IOException {
    Random random = new Random(1);
    for (String name :
        List.of(
            "history/1.history",
            "definitions/10.definitions",
            "changes/" + Long.toHexString(CHAIN.id()) + "/0.changes")) {
      Path file = root.resolve(name);
      byte[] sound = Files.readAllBytes(file);
      int refused = 0;
      for (int round = 0; round < Integer.getInteger("fuzz.rounds", 150); round++) {
        Files.write(file, garbled(sound, random));
        try {
          readAll();
        } catch (BasaltException e) {
          assertThat(e.code()).as("%s, round %d: %s", name, round, e).isEqualTo(ErrorCode.DAMAGED);
          assertThat(e).hasMessageContaining(name);
          refused++;
        }
      }
      assertThat(refused).isPositive();
      Files.write(file, sound);
    }
  }

  private static byte[] garbled(byte[] sound, Random random) {
    Encoder out = new Encoder();
    int length = sound.length - Integer.BYTES;
    out.putRaw(sound, 0, length);
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      out.array()[random.nextInt(Format.HEADER_BYTES, length)] = (byte) random.nextInt();
    }
    out.truncate(random.nextInt(5) == 0 ? random.nextInt(Format.HEADER_BYTES, length) : length);
    out.putChecksum(0);
    return out.toArray();
  }
}
