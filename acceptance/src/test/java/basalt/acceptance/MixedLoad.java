package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;

/**
 * Random puts, increments and deletes of every kind, with old timestamps and TTLs. It avoids the
 * two things whose outcome in HBase hangs on when that compacts: a put beneath a delete marker, and
 * the delete of a version that has pushed another out. One thread at a time.
 */
final class MixedLoad {
  /** A family must keep so many. */
  static final int VERSIONS = Integer.MAX_VALUE;

  private static final int ROWS = 300;

  private final Random random;
  private final String prefix;

  /** The next old timestamp of each row: above its markers of old cells. */
  private final long[] oldTimes = new long[ROWS];

  private long count;

  MixedLoad(long seed) {
    this(seed, "r");
  }

  MixedLoad(long seed, String prefix) {
    random = new Random(seed);
    this.prefix = prefix;
  }

  void write(Table table, int writes) throws IOException {
    for (int i = 0; i < writes; i++) {
      int number = random.nextInt(ROWS);
      if (random.nextBoolean()) {
        writeOld(table, toBytes(prefix + number + " old"), number);
      } else {
        // Rows are used briefly, so that no put meets the marker of its own millisecond.
        writeNew(table, toBytes(prefix + number + " new " + oldTimes[number]), number);
      }
    }
  }

  private Put put(byte[] row, long timestamp) {
    return new Put(row, timestamp)
        .addColumn(Node.FAMILY, toBytes(random.nextInt(3)), toBytes(count++));
  }

  private void writeOld(Table table, byte[] row, int number) throws IOException {
    long time = oldTimes[number];
    byte[] column = toBytes(random.nextInt(3));
    int kind = random.nextInt(10);
    oldTimes[number] += kind < 5 ? 1 : 0;
    switch (kind) {
      case 0 -> table.delete(new Delete(row, time));
      case 1 -> table.delete(new Delete(row).addColumns(Node.FAMILY, column, time));
      case 2 -> table.delete(new Delete(row).addColumn(Node.FAMILY, column, time));
      case 3 -> table.delete(new Delete(row).addFamilyVersion(Node.FAMILY, time));
      case 4 -> table.put(put(row, time).setTTL(1L << 50));
      case 5 -> table.put(List.of(put(row, time), put(toBytes(prefix), 1), put(row, time)));
      default -> table.put(put(row, time));
    }
  }

  private void writeNew(Table table, byte[] row, int number) throws IOException {
    switch (random.nextInt(6)) {
      case 0 -> {
        table.delete(new Delete(row));
        oldTimes[number]++;
      }
      case 1 ->
          table.incrementColumnValue(toBytes(prefix + " counter"), Node.FAMILY, Cells.QUALIFIER, 1);
      case 2 -> table.put(put(row, Long.MAX_VALUE).setTTL(3_600_000));
      case 3 ->
          table.put(
              new Put(row)
                  .addColumn(Node.FAMILY, toBytes("brief" + count++), row)
                  .setTTL(1 + random.nextInt(1500)));
      default -> table.put(put(row, Long.MAX_VALUE));
    }
  }
}
