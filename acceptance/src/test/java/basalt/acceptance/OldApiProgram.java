package basalt.acceptance;

import static org.apache.hadoop.hbase.filter.CompareFilter.CompareOp.EQUAL;
import static org.apache.hadoop.hbase.filter.CompareFilter.CompareOp.GREATER;
import static org.apache.hadoop.hbase.filter.CompareFilter.CompareOp.LESS;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HColumnDescriptor;
import org.apache.hadoop.hbase.HRegionInfo;
import org.apache.hadoop.hbase.HTableDescriptor;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.FuzzyRowFilter;
import org.apache.hadoop.hbase.filter.InclusiveStopFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.PageFilter;
import org.apache.hadoop.hbase.filter.PrefixFilter;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.filter.WhileMatchFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;

/**
 * An application in the API of HBase 1, which prints what it is told. It is run from this source,
 * since the clients' classes differ in the types that they return.
 */
@SuppressWarnings("deprecation")
final class OldApiProgram {
  private static final TableName NAME = TableName.valueOf("old:rows");
  private static final TableName COPY = TableName.valueOf("old_copy");
  private static final byte[] F = toBytes("f");
  private static final byte[] Q = toBytes("q");
  private static final byte[] N = toBytes("n");
  private static final int WIDE_COLUMNS = 30;

  private interface Step {
    void run() throws Exception;
  }

  private OldApiProgram() {}

  /** Takes the client's settings as {@code key=value}. */
  public static void main(String[] settings) throws Exception {
    Configuration configuration = HBaseConfiguration.create();
    for (String setting : settings) {
      configuration.set(setting.split("=")[0], setting.split("=")[1]);
    }
    try (Connection connection = ConnectionFactory.createConnection(configuration);
        Admin admin = connection.getAdmin();
        Table table = connection.getTable(NAME)) {
      create(admin);
      write(connection, table);
      scan(table);
      scanWideRows(table);
      reshape(admin, table);
      restore(admin, connection, table);
    }
  }

  private static void create(Admin admin) {
    HTableDescriptor table = new HTableDescriptor(NAME);
    table.addFamily(new HColumnDescriptor(F));
    print("exists", () -> admin.tableExists(NAME));
    print("enabled", () -> admin.isTableEnabled(NAME));
    run("namespace", () -> admin.createNamespace(NamespaceDescriptor.create("old").build()));
    run("create", () -> admin.createTable(table, new byte[][] {toBytes("b"), toBytes("c")}));
    run("create again", () -> admin.createTable(table));
    printState(admin);
    print("available", () -> admin.isTableAvailable(NAME));
    print("meta enabled", () -> admin.isTableEnabled(TableName.META_TABLE_NAME));
    print("tables", () -> Arrays.toString(admin.listTableNamesByNamespace("old")));
    print("has servers", () -> admin.getClusterStatus().getServersSize() > 0);
    run("add family", () -> admin.addColumn(NAME, new HColumnDescriptor("g")));
    await("families", () -> admin.getTableDescriptor(NAME).getColumnFamilies().length, 2);
    run("drop namespace", () -> admin.deleteNamespace("old"));
  }

  private static void write(Connection connection, Table table) throws IOException {
    try (BufferedMutator mutator = connection.getBufferedMutator(NAME)) {
      for (String row : List.of("a1", "a2", "a3", "b1", "b2", "b3", "c1", "c2")) {
        mutator.mutate(put(row, "v" + row));
      }
    }
    print("get", () -> text(table.get(get("a1"))));
    print("get none", () -> text(table.get(get("a0"))));
    print("gets", () -> text(table.get(List.of(get("c1"), get("a0"), get("a2")))));
    print("exist", () -> table.exists(get("a1")) + " " + table.exists(get("a0")));
    print("all exist", () -> Arrays.toString(table.existsAll(List.of(get("a0"), get("b1")))));
    print("no family", () -> table.get(get("a1").addFamily(toBytes("x"))));
    print("count", () -> table.incrementColumnValue(toBytes("d"), F, N, 5));
    print("increment", () -> text(table.increment(new Increment(toBytes("d")).addColumn(F, N, 2))));
    print("append", () -> text(table.append(new Append(toBytes("c2")).add(F, Q, toBytes("+")))));
    print("put if absent", () -> table.checkAndPut(toBytes("c3"), F, Q, null, put("c3", "x")));
    print("put if absent", () -> table.checkAndPut(toBytes("c3"), F, Q, null, put("c3", "y")));
    RowMutations both = new RowMutations(toBytes("d"));
    both.add(put("d", "set"));
    both.add(new Delete(toBytes("d")).addColumns(F, N));
    for (long expected : new long[] {6, 7}) {
      print(
          "mutate if " + expected,
          () -> table.checkAndMutate(toBytes("d"), F, N, EQUAL, toBytes(expected), both));
      print("get", () -> text(table.get(get("d"))));
    }
    run("mutate row", () -> table.mutateRow(both));
    print(
        "delete if",
        () -> table.checkAndDelete(toBytes("d"), F, Q, toBytes("set"), new Delete(toBytes("d"))));
    Object[] results = new Object[3];
    run(
        "batch",
        () ->
            table.batch(List.of(get("b2"), new Delete(toBytes("c3")), put("c1", "vc1")), results));
    print("batch", () -> text((Result) results[0]));
  }

  private static void scan(Table table) {
    for (int caching : new int[] {1, 2, 3, 100}) {
      printRows("all by " + caching, table, new Scan().setCaching(caching));
      printRows("small by " + caching, table, new Scan().setCaching(caching).setSmall(true));
      printRows("reversed by " + caching, table, new Scan().setCaching(caching).setReversed(true));
      printRows(
          "two of each region by " + caching,
          table,
          new Scan().setCaching(caching).setFilter(new PageFilter(2)));
    }
    printRows("range", table, new Scan(toBytes("a2"), toBytes("c1")));
    printRows("no rows", table, new Scan(toBytes("b5"), toBytes("b7")));
    printRows("one row", table, new Scan(get("b2")));
    printRows("tiny pages", table, new Scan().setMaxResultSize(1));
    Stream.<Filter>of(
            new PrefixFilter(toBytes("b")),
            new PageFilter(2),
            new InclusiveStopFilter(toBytes("b1")),
            new WhileMatchFilter(new RowFilter(LESS, new BinaryComparator(toBytes("a3")))),
            new FuzzyRowFilter(List.of(new Pair<>(toBytes("?1"), new byte[] {1, 0}))),
            new SingleColumnValueFilter(F, Q, GREATER, toBytes("vb2")),
            new FilterList(
                new FirstKeyOnlyFilter(), new RowFilter(EQUAL, new RegexStringComparator("2$"))))
        .forEach(
            filter ->
                printRows(filter.getClass().getSimpleName(), table, new Scan().setFilter(filter)));
    print(
        "ranges",
        () -> {
          List<MultiRowRangeFilter.RowRange> ranges = new ArrayList<>();
          ranges.add(new MultiRowRangeFilter.RowRange("a2", true, "a3", true));
          ranges.add(new MultiRowRangeFilter.RowRange("b3", false, "c2", false));
          return rows(table, new Scan().setFilter(new MultiRowRangeFilter(ranges)));
        });
  }

  /** Each row is larger than a page of a scan. */
  private static void scanWideRows(Table table) throws IOException {
    List<String> rows = List.of("a9w", "b9w", "b9x");
    for (String row : rows) {
      Put put = new Put(toBytes(row));
      for (int column = 0; column < WIDE_COLUMNS; column++) {
        put.addColumn(toBytes("g"), toBytes(column), new byte[100_000]);
      }
      table.put(put);
    }
    Callable<Scan> wide = () -> new Scan().addFamily(toBytes("g"));
    print("wide get", () -> table.get(get("a9w")).size());
    print("wide", () -> sizes(table, wide.call()));
    print("wide reversed", () -> sizes(table, wide.call().setReversed(true)));
    print("wide small reversed", () -> sizes(table, wide.call().setSmall(true).setReversed(true)));
    print("wide small", () -> sizes(table, wide.call().setSmall(true)));
    print(
        "wide batches",
        () -> sizes(table, wide.call().setBatch(20)).stream().mapToInt(size -> size).sum());
    print(
        "wide columns",
        () -> sizes(table, wide.call().setFilter(new ColumnPaginationFilter(2, 3))));
    print(
        "wide in parts",
        () ->
            sizes(table, wide.call().setAllowPartialResults(true)).stream()
                .mapToInt(size -> size)
                .sum());
    for (String row : rows) {
      table.delete(new Delete(toBytes(row)));
    }
  }

  private static void reshape(Admin admin, Table table) throws IOException {
    run("flush", () -> admin.flush(NAME));
    run("split", () -> admin.split(NAME, toBytes("a2")));
    await("regions", () -> admin.getTableRegions(NAME).size(), 4);
    List<HRegionInfo> regions = admin.getTableRegions(NAME);
    run(
        "merge",
        () ->
            admin.mergeRegions(
                regions.get(2).getEncodedNameAsBytes(),
                regions.get(3).getEncodedNameAsBytes(),
                false));
    await("regions", () -> admin.getTableRegions(NAME).size(), 3);
    run("compact", () -> admin.majorCompact(NAME));
    printRows("all", table, new Scan());
  }

  private static void restore(Admin admin, Connection connection, Table table) throws IOException {
    run("snapshot", () -> admin.snapshot("old_snapshot", NAME));
    run("clone", () -> admin.cloneSnapshot("old_snapshot", COPY));
    print("clone", () -> rows(connection.getTable(COPY), new Scan()));
    table.delete(new Delete(toBytes("a1")));
    run("disable", () -> admin.disableTable(NAME));
    printState(admin);
    print("get while disabled", () -> table.get(get("a2")));
    run("restore", () -> admin.restoreSnapshot("old_snapshot"));
    run("enable", () -> admin.enableTable(NAME));
    printState(admin);
    print("get", () -> text(table.get(get("a1"))));
    run("disable", () -> admin.disableTable(NAME));
    run("truncate", () -> admin.truncateTable(NAME, false));
    await("enabled", () -> admin.isTableEnabled(NAME), true);
    printRows("all", table, new Scan());
    for (TableName name : List.of(NAME, COPY)) {
      admin.disableTable(name);
      admin.deleteTable(name);
    }
    print("exists", () -> admin.tableExists(NAME));
    print("enabled", () -> admin.isTableEnabled(NAME));
    run("drop snapshot", () -> admin.deleteSnapshot("old_snapshot"));
    run("drop namespace", () -> admin.deleteNamespace("old"));
  }

  private static void printState(Admin admin) {
    print(
        "exists, enabled, disabled",
        () ->
            List.of(
                admin.tableExists(NAME), admin.isTableEnabled(NAME), admin.isTableDisabled(NAME)));
  }

  private static Put put(String row, String value) {
    return new Put(toBytes(row)).addColumn(F, Q, toBytes(value));
  }

  private static Get get(String row) {
    return new Get(toBytes(row));
  }

  private static String text(Result... results) {
    return Stream.of(results)
        .map(
            result ->
                result.isEmpty()
                    ? "none"
                    : Stream.of(result.rawCells())
                        .map(cell -> Bytes.toStringBinary(CellUtil.cloneValue(cell)))
                        .collect(Collectors.joining("&")))
        .collect(Collectors.joining(" "));
  }

  private static List<Result> read(Table table, Scan scan) throws IOException {
    List<Result> results = new ArrayList<>();
    try (ResultScanner scanner = table.getScanner(scan)) {
      for (Result result = scanner.next(); result != null; result = scanner.next()) {
        results.add(result);
      }
    }
    return results;
  }

  private static List<String> rows(Table table, Scan scan) throws IOException {
    return read(table, scan).stream().map(result -> Bytes.toString(result.getRow())).toList();
  }

  private static List<Integer> sizes(Table table, Scan scan) throws IOException {
    return read(table, scan).stream().map(Result::size).toList();
  }

  private static void printRows(String what, Table table, Scan scan) {
    print(what, () -> rows(table, scan));
  }

  /** For changes that HBase only begins. */
  private static void await(String what, Callable<Object> answer, Object wanted) {
    print(
        what,
        () -> {
          for (int tries = 0; tries < 100 && !answer.call().equals(wanted); tries++) {
            Thread.sleep(100);
          }
          return answer.call();
        });
  }

  private static void run(String what, Step step) {
    print(
        what,
        () -> {
          step.run();
          return "done";
        });
  }

  private static void print(String what, Callable<Object> answer) {
    try {
      System.out.println("> " + what + ": " + answer.call());
    } catch (Exception e) {
      System.out.println("> " + what + ": " + e.getClass().getSimpleName());
      e.printStackTrace();
    }
  }
}
