package basalt.sql.region;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.Scan;
import basalt.api.Shard;
import basalt.api.Table;
import basalt.api.extension.CellReader;
import basalt.api.extension.RegionAccess;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import basalt.sql.vector.Batch;
import basalt.sql.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs of neighbouring rows from evenly spaced places in a region, for the planner. The indexes of
 * the store files give the places, so there is nothing to collect beforehand.
 *
 * @param regionRows about how many rows the region has
 * @param rows the table's columns, and then the number of the run
 */
public record RegionSample(double regionRows, Batch rows) {
  static final String METHOD = "sample1";
  private static final int ROWS_PER_RUN = 16;
  private static final int MAX_RUNS = 128;
  private static final int MAX_VALUE_BYTES = 128;
  private static final long MAX_READ_BYTES = 8 << 20;

  public static CompletableFuture<RegionSample> ask(
      Table table, Shard shard, List<ColumnDef> columns, int runs) {
    Bytes request = new Packer().list(columns, ColumnDef::pack).count(runs).toBytes();
    return table
        .invoke(shard, false, SqlEndpoint.NAME, METHOD, request)
        .thenApply(
            answer -> {
              Unpacker in = new Unpacker(answer.response().array());
              return new RegionSample(
                  (double) in.longCount(), Batch.unpack(in, MAX_RUNS * ROWS_PER_RUN));
            });
  }

  static Bytes answer(RegionAccess region, Unpacker request) {
    List<ColumnDef> columns = request.list(ColumnDef::unpack);
    List<Bytes> starts = new ArrayList<>(List.of(region.range().start()));
    starts.addAll(region.cutPoints(request.below(MAX_RUNS + 1)));
    BitSet all = new BitSet();
    all.set(0, columns.size());
    StoredRow row = new StoredRow(columns, new KeyLayout(columns), all);
    VectorBuilder[] values =
        Stream.generate(VectorBuilder::new)
            .limit(columns.size() + 1L)
            .toArray(VectorBuilder[]::new);
    VectorBuilder runs = values[columns.size()];
    Counting reader = new Counting(region.read(Scan.ALL, StoredRow.cellsOf(columns)));
    for (int run = 0; run < starts.size() && reader.bytes < MAX_READ_BYTES; run++) {
      reader.skipTo(starts.get(run));
      for (int i = 0; i < ROWS_PER_RUN && reader.bytes < MAX_READ_BYTES && row.read(reader); i++) {
        for (int column = 0; column < columns.size(); column++) {
          values[column].add(shortened(row, column));
        }
        runs.add(Value.of(run));
      }
    }
    double rows = reader.cells == 0 ? 0 : (double) region.cellCount() / reader.cells * runs.size();
    Packer out = new Packer().count(Math.max(runs.size(), (long) rows));
    Batch.of(runs.size(), values.length, column -> values[column].build()).pack(out);
    return out.toBytes();
  }

  private static Value shortened(StoredRow row, int column) {
    try {
      Value value = row.get(column);
      return value.kind == Value.Kind.BYTES && value.length > MAX_VALUE_BYTES
          ? new Value().setBytes(value.bytes, value.offset, MAX_VALUE_BYTES)
          : value;
    } catch (SqlFailure e) {
      return Value.NULL;
    }
  }

  private static final class Counting implements CellReader {
    private final CellReader reader;
    long cells;
    long bytes;

    Counting(CellReader reader) {
      this.reader = reader;
    }

    @Override
    public @Nullable CellView next() {
      CellView cell = reader.next();
      if (cell != null) {
        cells++;
        bytes += cell.valueLength;
      }
      return cell;
    }

    @Override
    public void skipRestOfRow() {
      CellView skipped;
      do {
        skipped = next();
      } while (skipped != null && bytes < MAX_READ_BYTES);
    }

    @Override
    public void skipTo(Bytes row) {
      reader.skipTo(row);
    }

    @Override
    public void close() {
      reader.close();
    }
  }
}
