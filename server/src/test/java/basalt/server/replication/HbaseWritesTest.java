package basalt.server.replication;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Change;
import basalt.api.Origin;
import basalt.api.Write;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class HbaseWritesTest {
  private static final UUID SELF = new UUID(1, 2);

  private record Version(Bytes row, Bytes family, Bytes qualifier, long timestamp) {
    static Version of(Cell cell) {
      return new Version(cell.row(), cell.family(), cell.qualifier(), cell.timestamp());
    }

    boolean isUnder(Cell marker) {
      boolean isOfOneVersion =
          marker.type() == CellType.DELETE_VERSION
              || marker.type() == CellType.DELETE_FAMILY_VERSION;
      return row.equals(marker.row())
          && family.equals(marker.family())
          && (marker.type().isFamilyMarker() || qualifier.equals(marker.qualifier()))
          && (isOfOneVersion ? timestamp == marker.timestamp() : timestamp <= marker.timestamp());
    }
  }

  /** In Basalt a marker that the server stamped hides only what came before it. */
  private static Map<Version, Bytes> inOrder(List<Cell> cells) {
    Map<Version, Bytes> visible = new HashMap<>();
    for (Cell cell : cells) {
      if (cell.type() == CellType.PUT) {
        visible.put(Version.of(cell), cell.value());
      } else {
        visible.keySet().removeIf(version -> version.isUnder(cell));
      }
    }
    return visible;
  }

  /** In HBase it is as if every marker came last. */
  private static Map<Version, Bytes> inHbase(List<Cell> cells) {
    List<Cell> markersLast = new ArrayList<>(cells);
    markersLast.sort((a, b) -> Boolean.compare(a.type() != CellType.PUT, b.type() != CellType.PUT));
    return inOrder(markersLast);
  }

  private static Change.OfRow change(Random random, long millis, long sequence) {
    Bytes row = Bytes.of("r" + random.nextInt(2));
    List<CellType> markers =
        List.of(
            CellType.DELETE_VERSION,
            CellType.DELETE_COLUMN,
            CellType.DELETE_FAMILY,
            CellType.DELETE_FAMILY_VERSION);
    boolean isPut = random.nextInt(5) < 3;
    List<Cell> cells = new ArrayList<>();
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      CellType type = isPut ? CellType.PUT : markers.get(random.nextInt(markers.size()));
      cells.add(
          new Cell(
              row,
              Bytes.of("f" + random.nextInt(2)),
              type.isFamilyMarker() ? Bytes.EMPTY : Bytes.of("q".repeat(random.nextInt(3))),
              millis,
              type,
              isPut ? Bytes.of(sequence) : Bytes.EMPTY));
    }
    return new Change.OfRow(
        row, cells, millis, false, new Origin(List.of(), millis, sequence, true));
  }

  @Test
  void hbaseEndsWithTheRowsThatBasaltHas() {
    int spoiledIfSentAsIs = 0;
    for (int seed = 0; seed < 2000; seed++) {
      Random random = new Random(seed);
      List<Cell> made = new ArrayList<>();
      List<Cell> sent = new ArrayList<>();
      List<Change.OfRow> batch = new ArrayList<>();
      long sequence = 0;
      for (long millis = 1; millis <= 4; millis++) {
        for (int left = random.nextInt(8); left > 0; left--) {
          batch.add(change(random, millis, sequence++));
        }
        if (millis == 4 || random.nextBoolean()) {
          batch.forEach(change -> made.addAll(change.cells()));
          for (Write write : HbaseWrites.of(batch, SELF)) {
            write.mutations().forEach(mutation -> sent.addAll(mutation.cells()));
          }
          batch.clear();
        }
      }
      assertThat(inHbase(sent)).as("seed %d", seed).isEqualTo(inOrder(made));
      spoiledIfSentAsIs += inHbase(made).equals(inOrder(made)) ? 0 : 1;
    }
    assertThat(spoiledIfSentAsIs).isGreaterThan(500);
  }

  @Test
  void aUsersOwnTimestampIsKeptAndEverySiteIsNamed() {
    Bytes key = Bytes.of("k");
    Cell marker = new Cell(key, key, key, 5, CellType.DELETE_COLUMN, Bytes.EMPTY);
    Cell put = new Cell(key, key, key, 5, CellType.PUT, key);
    Origin origin = new Origin(List.of(new UUID(3, 4)), 5, 1, false);

    List<Write> writes =
        HbaseWrites.of(
            List.of(
                new Change.OfRow(key, List.of(marker), 5, false, origin),
                new Change.OfRow(key, List.of(put), 5, false, origin)),
            SELF);

    byte[] sites =
        ByteBuffer.allocate(36).putInt(2).putLong(3).putLong(4).putLong(1).putLong(2).array();
    Map<String, Bytes> attributes = Map.of("_cs.id", Bytes.wrap(sites));
    assertThat(writes)
        .containsExactly(Write.of(List.of(marker), attributes), Write.of(List.of(put), attributes));
  }
}
