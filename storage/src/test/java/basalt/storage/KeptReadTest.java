package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.CellView;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Transaction;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.api.transaction.RowWrites;
import basalt.api.transaction.SnapshotRead;
import basalt.storage.io.ForgetfulDisk;
import basalt.storage.region.KeptRead;
import basalt.storage.transaction.SequenceClock;
import basalt.storage.view.RegionRead;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A form that is brought up to date by its changed keys is what a new read would make. */
class KeptReadTest {
  private static final int ROWS = 30;
  private static final Bytes FAMILY = Bytes.of("f");

  private record Rows(Map<Bytes, List<Cell>> byKey) {}

  private long snapshot = SequenceClock.FIRST_SNAPSHOT;
  private int reused;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 40));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void followsEveryChangeOfRowsAndFiles(long seed) throws IOException {
    Random random = new Random(seed);
    FamilySchema family = FamilySchema.of("f").with("VERSIONS", "" + random.nextInt(1, 3));
    try (TestTable table =
        new TestTable(
            seed,
            new ForgetfulDisk(seed),
            TestTable.SMALL,
            TableSchema.of(
                "t", seed % 4 == 0 ? family.with("TTL", "3000") : family, FamilySchema.of("g")))) {
      for (int step = 0; step < 150; step++) {
        for (int changes = random.nextInt(6); changes > 0; changes--) {
          change(table, random);
        }
        Selection view = nextSnapshot(table);
        Map<Bytes, List<Cell>> found = new TreeMap<>();
        for (KeyRange range :
            List.of(new KeyRange(Bytes.EMPTY, key(10)), new KeyRange(key(10), Bytes.EMPTY))) {
          found.putAll(refresh(table, Scan.of(range).select(view)));
        }
        assertThat(found).as("step %d", step).isEqualTo(byKey(table.scan(Scan.ALL.select(view))));
      }
      assertThat(reused).isGreaterThan(seed % 4 == 0 ? 0 : 100);
    }
  }

  private Selection nextSnapshot(TestTable table) {
    snapshot += 1000;
    table.engine.sequences().announce(snapshot);
    return new SnapshotRead(snapshot, RowWrites.NONE).addTo(Selection.ALL);
  }

  private static void change(TestTable table, Random random) {
    Bytes row = key(random.nextInt(ROWS));
    Bytes value = Bytes.of("" + random.nextInt());
    Bytes column = Bytes.of("q" + random.nextInt(2));
    switch (random.nextInt(16)) {
      case 0, 1 -> table.write(Mutation.delete(row));
      case 2 -> table.write(Mutation.delete(row).marker(CellType.DELETE_VERSION, FAMILY, column));
      case 3 ->
          table.write(
              Mutation.put(row)
                  .value("f", column.toText(), value)
                  .ttl(Duration.ofMinutes(random.nextInt(1, 30))));
      case 4 -> table.write(Mutation.put(row).value("g", "q", value));
      // Past this, no snapshot keeps a marker or an old version.
      case 5 -> table.clock.advance(Transaction.MAX_IDLE.multipliedBy(2).toMillis());
      case 6, 7 -> table.flush();
      case 8 -> table.compact(random.nextInt(3) == 0);
      default -> table.write(Mutation.put(row).value("f", column.toText(), value));
    }
    table.clock.advance(1);
  }

  private Map<Bytes, List<Cell>> refresh(TestTable table, Scan scan) {
    try (KeptRead kept = table.regionOf(scan.range().start()).kept(scan)) {
      List<Bytes> changed = kept.changedKeys(ROWS);
      Map<Bytes, List<Cell>> rows = new TreeMap<>();
      if (changed == null) {
        rows.putAll(read(kept, kept.range()));
      } else {
        reused++;
        rows.putAll(((Rows) kept.form()).byKey());
        for (Bytes key : changed) {
          rows.remove(key);
          rows.putAll(read(kept, KeyRange.ofRow(key)));
        }
      }
      if (changed == null || !changed.isEmpty()) {
        kept.keep(kept.range(), new Rows(rows), 1000);
      }
      return rows;
    }
  }

  private static Map<Bytes, List<Cell>> read(KeptRead kept, KeyRange range) {
    List<Cell> cells = new ArrayList<>();
    try (RegionRead read = kept.read(range)) {
      for (CellView cell = read.nextCell(); cell != null; cell = read.nextCell()) {
        kept.noteExpiry(cell);
        cells.add(cell.toCell());
      }
    }
    return byKey(cells);
  }

  private static Map<Bytes, List<Cell>> byKey(List<Cell> cells) {
    return cells.stream().collect(Collectors.groupingBy(Cell::row));
  }

  private static Bytes key(int row) {
    return Bytes.of("%02d".formatted(row));
  }
}
