package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.Write;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.storage.io.ForgetfulDisk;
import basalt.storage.view.RegionRead;
import java.io.IOException;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Scans pass long stretches of deleted rows without visiting each, and miss no live one. */
class DeletedRowsTest {
  private static final int ROWS = 2000;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 12));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void scansAnswerAsTheModelDoes(long seed) throws IOException {
    Random random = new Random(seed);
    TableSchema schema = TableSchema.of("t", family("f", random), family("g", random));
    Model model = new Model(schema);
    try (TestTable table = new TestTable(seed, new ForgetfulDisk(seed), TestTable.SMALL, schema)) {
      for (int step = 0; step < 40; step++) {
        int first = random.nextInt(ROWS);
        boolean deletes = random.nextInt(3) > 0;
        int end = first + 1 + random.nextInt(deletes || step < 3 ? 600 : 3);
        for (int row = first; row < end; row += 1 + random.nextInt(2)) {
          Write write = Write.of((deletes ? Mutation.delete(key(row)) : put(row, random)).build());
          table.write(write);
          model.apply(write, table.clock.millis());
        }
        table.clock.advance(1);
        if (random.nextInt(4) > 0) {
          table.flush();
        }
        if (random.nextInt(4) == 0) {
          table.compact(false);
        }
        for (int round = 0; round < 3; round++) {
          KeyRange range =
              new KeyRange(key(random.nextInt(ROWS / 2)), key(random.nextInt(ROWS / 2, 2 * ROWS)));
          Scan scan =
              new Scan(range, random.nextBoolean(), Scan.ALL.selection(), Integer.MAX_VALUE);
          assertThat(table.scan(scan)).as("step %d: %s", step, scan).isEqualTo(model.scan(scan));
        }
      }
    }
  }

  @Test
  void theHeadOfAQueueBecomesCheapAndItsMarkersStay() throws IOException {
    int deleted = 20_000;
    try (TestTable table = TestTable.of(FamilySchema.of("f"))) {
      long putAt = table.clock.millis();
      for (int row = 0; row <= deleted; row++) {
        table.write(Mutation.put(key(row)).value("f", "q", key(row)));
      }
      table.flush();
      for (int row = 0; row < deleted; row++) {
        table.write(Mutation.delete(key(row)));
      }
      for (int scan = 0; scan < 200; scan++) {
        rowsScannedUpTo(key(deleted), table);
        table.idle(1);
      }
      assertThat(rowsScannedUpTo(key(deleted), table)).isLessThan(deleted / 20);

      table.write(Mutation.put(key(5000)).at(putAt).value("f", "q", key(0)));
      table.write(Mutation.put(key(9000)).value("f", "q", key(0)));
      assertThat(table.scan(Scan.ALL)).map(Cell::row).containsExactly(key(9000), key(deleted));
    }
  }

  private static long rowsScannedUpTo(Bytes head, TestTable table) {
    try (RegionRead read = table.regionOf(head).scan(Scan.ALL, true)) {
      assertThat(TestTable.drain(read)).map(Cell::row).containsExactly(head);
      return read.reader().rowsScanned();
    }
  }

  private static FamilySchema family(String name, Random random) {
    return FamilySchema.of(name).with("BLOCKSIZE", Integer.toString(40 << random.nextInt(6)));
  }

  /** Some rows span blocks. */
  private static Mutation.Builder put(int row, Random random) {
    Mutation.Builder put = Mutation.put(key(row));
    for (int column = random.nextInt(20) == 0 ? 50 : 0; column >= 0; column--) {
      put.value(random.nextBoolean() ? "f" : "g", "q" + column, key(random.nextInt(ROWS)));
    }
    return put;
  }

  private static Bytes key(int row) {
    return Bytes.of("%06d".formatted(row));
  }
}
