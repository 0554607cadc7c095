package basalt.acceptance.differential;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.TimeRange;
import org.apache.hadoop.hbase.util.Bytes;

/** One table as a sorted set of cells: what HBase's documentation promises, and nothing fast. */
final class Model {
  /** Has explicit timestamps and keeps every version. */
  static final byte[] HISTORY = toBytes("a");

  /** Has explicit timestamps and keeps two versions. */
  static final byte[] RECENT = toBytes("b");

  /** Is stamped by the server and keeps one version. */
  static final byte[] STAMPED = toBytes("c");

  /** Stands for any time that a server stamped. */
  static final long NOW = 1_000_000_000L;

  private static final Map<String, Integer> VERSIONS = Map.of("a", 1000, "b", 2, "c", 1);

  private final SortedSet<Cell> cells = new TreeSet<>(CellComparator.getInstance());
  private final List<Cell> markers = new ArrayList<>();

  static TableDescriptor describe(TableName name) {
    TableDescriptorBuilder table = TableDescriptorBuilder.newBuilder(name);
    VERSIONS.forEach(
        (family, versions) ->
            table.setColumnFamily(
                ColumnFamilyDescriptorBuilder.newBuilder(toBytes(family))
                    .setMaxVersions(versions)
                    .setBlocksize(1024)
                    .build()));
    return table.build();
  }

  /** Whether an earlier delete covers the cell. Putting it would show only after a compaction. */
  boolean isMasked(Cell cell) {
    return markers.stream().anyMatch(marker -> hides(marker, cell));
  }

  void put(Cell cell) {
    cells.remove(cell);
    cells.add(cell);
  }

  void apply(Mutation mutation) {
    byte[] row = mutation.getRow();
    if (mutation.isEmpty()) {
      VERSIONS
          .keySet()
          .forEach(
              family ->
                  delete(
                      new KeyValue(
                          row,
                          toBytes(family),
                          null,
                          mutation.getTimestamp(),
                          KeyValue.Type.DeleteFamily)));
    }
    for (List<Cell> family : mutation.getFamilyCellMap().values()) {
      for (Cell cell : family) {
        if (mutation instanceof Put) {
          put(cell);
        } else if (cell.getTimestamp() != Long.MAX_VALUE) {
          delete(cell);
        } else {
          newest(row, CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell))
              .ifPresent(
                  newest ->
                      delete(
                          new KeyValue(
                              row,
                              CellUtil.cloneFamily(cell),
                              CellUtil.cloneQualifier(cell),
                              newest.getTimestamp(),
                              KeyValue.Type.Delete)));
        }
      }
    }
  }

  Optional<Cell> newest(byte[] row, byte[] family, byte[] qualifier) {
    return cells.stream()
        .filter(
            cell ->
                CellUtil.matchingRows(cell, row)
                    && CellUtil.matchingColumn(cell, family, qualifier))
        .findFirst();
  }

  Result get(Get get, Predicate<Cell> filter) {
    return scan(new Scan(get), filter).stream().findFirst().orElse(Result.EMPTY_RESULT);
  }

  List<Result> scan(Scan scan, Predicate<Cell> filter) {
    List<List<Cell>> rows =
        new ArrayList<>(groups(List.copyOf(cells), CellUtil::cloneRow).toList());
    if (scan.isReversed()) {
      Collections.reverse(rows);
    }
    return rows.stream()
        .filter(row -> isInRange(scan, CellUtil.cloneRow(row.get(0))))
        .map(
            row ->
                groups(row, CellUtil::cloneFamily)
                    .flatMap(family -> select(scan, filter, family))
                    .toList())
        .filter(row -> !row.isEmpty())
        .limit(scan.getLimit() > 0 ? scan.getLimit() : Long.MAX_VALUE)
        .flatMap(row -> batches(row, scan.getBatch() > 0 ? scan.getBatch() : row.size()))
        .toList();
  }

  private static Stream<Cell> select(Scan scan, Predicate<Cell> filter, List<Cell> cells) {
    byte[] family = CellUtil.cloneFamily(cells.get(0));
    if (scan.hasFamilies() && !scan.getFamilyMap().containsKey(family)) {
      return Stream.empty();
    }
    Set<byte[]> named = scan.getFamilyMap().get(family);
    TimeRange times = scan.getColumnFamilyTimeRange().getOrDefault(family, scan.getTimeRange());
    return groups(cells, CellUtil::cloneQualifier)
        .filter(column -> named == null || named.contains(CellUtil.cloneQualifier(column.get(0))))
        .flatMap(
            column ->
                column.stream()
                    .limit(VERSIONS.get(Bytes.toString(family)))
                    .filter(cell -> times.withinTimeRange(cell.getTimestamp()))
                    .filter(filter)
                    .limit(scan.getMaxVersions()))
        .skip(scan.getRowOffsetPerColumnFamily())
        .limit(
            scan.getMaxResultsPerColumnFamily() < 0
                ? Long.MAX_VALUE
                : scan.getMaxResultsPerColumnFamily());
  }

  private static boolean isInRange(Scan scan, byte[] row) {
    int direction = scan.isReversed() ? -1 : 1;
    return isBeyond(scan.getStartRow(), row, direction, scan.includeStartRow())
        && isBeyond(scan.getStopRow(), row, -direction, scan.includeStopRow());
  }

  private static boolean isBeyond(byte[] bound, byte[] row, int direction, boolean inclusive) {
    int order = direction * Bytes.compareTo(row, bound);
    return bound.length == 0 || order > 0 || (order == 0 && inclusive);
  }

  private static Stream<Result> batches(List<Cell> row, int size) {
    return IntStream.iterate(0, from -> from < row.size(), from -> from + size)
        .mapToObj(from -> Result.create(row.subList(from, Math.min(row.size(), from + size))));
  }

  private static Stream<List<Cell>> groups(List<Cell> cells, Function<Cell, byte[]> key) {
    return cells.stream()
        .collect(
            Collectors.groupingBy(
                key,
                () -> new TreeMap<byte[], List<Cell>>(Bytes.BYTES_COMPARATOR),
                Collectors.toList()))
        .values()
        .stream();
  }

  private void delete(Cell marker) {
    markers.add(marker);
    cells.removeIf(cell -> hides(marker, cell));
  }

  private static boolean hides(Cell marker, Cell cell) {
    long age = marker.getTimestamp() - cell.getTimestamp();
    return CellUtil.matchingRows(marker, cell)
        && CellUtil.matchingFamily(marker, cell)
        && switch (marker.getType()) {
          case DeleteFamily -> age >= 0;
          case DeleteFamilyVersion -> age == 0;
          case DeleteColumn -> age >= 0 && CellUtil.matchingQualifier(marker, cell);
          default -> age == 0 && CellUtil.matchingQualifier(marker, cell);
        };
  }
}
