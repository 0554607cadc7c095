package basalt.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.jspecify.annotations.Nullable;

/** The table of a {@link DrawnShape} on one server. Every answer is checked against the model. */
final class DrawnTable {

  private static final int LOADED_CELLS = 1000;

  /** A prime above any number of rows, so that multiples of it visit each row once, in no order. */
  private static final long STRIDE = 1_000_003;

  private final Connection connection;
  private final DrawnShape shape;
  private final DrawnRows rows;
  private final TableName name;

  /** For each row, the checksum of what the shape's read must get. */
  private final int[] answers;

  /** The rows of some batch of writes that is done. */
  private volatile int[] written = new int[0];

  DrawnTable(Connection connection, DrawnShape shape) {
    this.connection = connection;
    this.shape = shape;
    rows = new DrawnRows(shape);
    name = TableName.valueOf("drawn" + shape.seed());
    answers =
        IntStream.range(0, shape.rows())
            .map(row -> DrawnRows.checksum(shape.filter().answer(rows, row)))
            .toArray();
  }

  /** Makes the table, measures its work, and drops it. */
  Sample measure(Meter meter) throws Exception {
    try (Admin admin = connection.getAdmin()) {
      load(admin);
      int threads = shape.work() == DrawnWork.FULL_SCAN ? 1 : meter.options().threads;
      Sample sample = meter.warmUpAndMeasure(threads, this::step);
      checkWrites();
      admin.disableTable(name);
      admin.deleteTable(name);
      return sample;
    }
  }

  private void load(Admin admin) throws Exception {
    // Or reads would not meet the files that were drawn.
    TableDescriptorBuilder table =
        TableDescriptorBuilder.newBuilder(name).setCompactionEnabled(shape.work().writes());
    for (int cell = 0; cell < shape.cellsInRow(); cell += shape.columns()) {
      table.setColumnFamily(
          ColumnFamilyDescriptorBuilder.newBuilder(rows.family(cell))
              .setMaxVersions(shape.versions())
              .build());
    }
    admin.createTable(table.build());
    for (int layer = 0; layer < shape.layers(); layer++) {
      int current = layer;
      writeEach(
          row ->
              Optional.of(rows.written(row, current))
                  .filter(cells -> !cells.isEmpty())
                  .map(cells -> put(row, cells)));
      if (layer == shape.layers() - 1) {
        writeEach(
            row -> rows.isDeleted(row) ? Optional.of(new Delete(rows.key(row))) : Optional.empty());
      }
      if (layer < shape.files()) {
        admin.flush(name);
      }
    }
  }

  private void writeEach(IntFunction<Optional<Row>> writeOf) throws Exception {
    int batchRows = Math.max(1, LOADED_CELLS / shape.cellsInRow());
    AtomicInteger next = new AtomicInteger();
    Meter.run(
        2,
        () -> {
          int first = next.getAndAdd(batchRows);
          write(
              IntStream.range(first, Math.min(answers.length, first + batchRows))
                  .mapToObj(turn -> writeOf.apply((int) (turn * STRIDE % answers.length)))
                  .flatMap(Optional::stream)
                  .toList());
          return Math.max(0, answers.length - first);
        });
  }

  private long step() throws Exception {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    return switch (shape.work()) {
      case GETS -> get(random.ints(shape.batch(), 0, answers.length).toArray());
      case SHORT_SCANS -> {
        int count = Math.min(shape.batch(), answers.length);
        yield scan(random.nextInt(answers.length - count + 1), count);
      }
      case FULL_SCAN -> scan(0, answers.length);
      case ROW_PUTS, CELL_PUTS ->
          write(random.ints(shape.batch(), answers.length, Integer.MAX_VALUE).toArray());
      case ROW_DELETES -> write(random.ints(shape.batch(), 0, answers.length).toArray());
    };
  }

  private Scan selection() {
    return shape.filter().narrow(new Scan().readVersions(shape.versions()), rows);
  }

  private long get(int[] wanted) throws IOException {
    Scan selection = selection();
    List<Get> gets = new ArrayList<>();
    for (int row : wanted) {
      Get get =
          new Get(rows.key(row)).readVersions(shape.versions()).setFilter(selection.getFilter());
      get.getFamilyMap().putAll(selection.getFamilyMap());
      gets.add(get);
    }
    try (Table table = connection.getTable(name)) {
      Result[] results = table.get(gets);
      for (int i = 0; i < wanted.length; i++) {
        check(results[i], answers[wanted[i]]);
      }
    }
    return wanted.length;
  }

  private long scan(int low, int count) throws IOException {
    int step = shape.isReversed() ? -1 : 1;
    int first = shape.isReversed() ? low + count - 1 : low;
    Scan scan =
        selection()
            .setReversed(shape.isReversed())
            // HBase refuses a reversed scan that loads families on demand, which is its default.
            .setLoadColumnFamiliesOnDemand(!shape.isReversed())
            .withStartRow(rows.key(first))
            .withStopRow(rows.key(first + step * (count - 1)), true);
    try (Table table = connection.getTable(name);
        ResultScanner scanner = table.getScanner(scan)) {
      for (int i = 0; i < count; i++) {
        if (answers[first + step * i] != 0) {
          check(scanner.next(), answers[first + step * i]);
        }
      }
      check(scanner.next(), 0);
    }
    return count;
  }

  private long write(int[] batch) throws IOException, InterruptedException {
    write(
        Arrays.stream(batch)
            .<Row>mapToObj(
                row ->
                    shape.work() == DrawnWork.ROW_DELETES
                        ? new Delete(rows.key(row))
                        : put(row, cellsAfterWrite(row)))
            .toList());
    written = batch;
    return batch.length;
  }

  private List<Cell> cellsAfterWrite(int row) {
    return switch (shape.work()) {
      case ROW_PUTS -> rows.wholeRow(row, 0);
      case CELL_PUTS -> List.of(rows.cell(row, row % shape.cellsInRow(), 0));
      default -> List.of();
    };
  }

  private void checkWrites() throws IOException {
    try (Table table = connection.getTable(name)) {
      for (int row : written) {
        check(table.get(new Get(rows.key(row))), DrawnRows.checksum(cellsAfterWrite(row)));
      }
    }
  }

  private void write(List<Row> batch) throws IOException, InterruptedException {
    try (Table table = connection.getTable(name)) {
      table.batch(batch, new Object[batch.size()]);
    }
  }

  private Row put(int row, List<Cell> cells) {
    Put put = new Put(rows.key(row));
    for (Cell cell : cells) {
      put.addColumn(
          CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell), CellUtil.cloneValue(cell));
    }
    return put;
  }

  private void check(@Nullable Result result, int answer) {
    int found = result == null || result.isEmpty() ? 0 : DrawnRows.checksum(result.listCells());
    Meter.check(found == answer, "a row is missing or differs from the model");
  }
}
