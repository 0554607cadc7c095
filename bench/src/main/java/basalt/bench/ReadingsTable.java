package basalt.bench;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.Write;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A table of numbered rows with 100 bytes each, whose keys rise as timestamps do. */
record ReadingsTable(Table table) {
  static final Bytes FAMILY = Bytes.of("f");
  static final Bytes QUALIFIER = Bytes.of("q");
  static final int BATCH_ROWS = 100;

  private static final Bytes PADDING = Bytes.wrap(new byte[100 - Long.BYTES]);

  /** With no buckets it is plain, and split before the given rows. */
  static ReadingsTable create(Database database, String name, int buckets, long... splits) {
    TableSchema plain = TableSchema.of(name, FamilySchema.of(FAMILY.toText()));
    database
        .admin()
        .createTable(
            buckets == 0 ? plain : plain.with("SALT_BUCKETS", Integer.toString(buckets)),
            LongStream.of(splits).mapToObj(Bytes::of).toList());
    return new ReadingsTable(database.table(name));
  }

  static Bytes valueOf(long row) {
    return Bytes.of(row).concat(PADDING);
  }

  static void check(long row, byte @Nullable [] value) {
    Meter.check(
        Arrays.equals(value, valueOf(row).array()), "a row is missing, out of order or changed");
  }

  void load(int rows) {
    for (int first = 0; first < rows; first += 10 * BATCH_ROWS) {
      put(first, Math.min(10 * BATCH_ROWS, rows - first));
    }
  }

  /** Returns the number of rows, as a {@link Meter.Step} does. So do get and scan. */
  long put(long first, int rows) {
    table
        .writeAll(
            LongStream.range(first, first + rows)
                .mapToObj(
                    row ->
                        Write.of(
                            Mutation.put(Bytes.of(row))
                                .value(FAMILY, QUALIFIER, valueOf(row))
                                .build()))
                .toList())
        .forEach(BasaltException::await);
    return rows;
  }

  long get(long row) {
    check(row, valueIn(table.get(Bytes.of(row))));
    return 1;
  }

  CompletableFuture<Void> getLater(long row) {
    return table.getAsync(Get.of(Bytes.of(row))).thenAccept(found -> check(row, valueIn(found)));
  }

  long scan(long first, int rows) {
    long next = first;
    try (RowScanner found =
        table.scan(Scan.of(new KeyRange(Bytes.of(first), Bytes.EMPTY)).withLimit(rows))) {
      for (Row row : found) {
        check(next++, valueIn(row));
      }
    }
    Meter.check(next == first + rows, "a scan has the wrong number of rows");
    return rows;
  }

  private static byte @Nullable [] valueIn(Row row) {
    return row.value(FAMILY, QUALIFIER).map(Bytes::array).orElse(null);
  }
}
