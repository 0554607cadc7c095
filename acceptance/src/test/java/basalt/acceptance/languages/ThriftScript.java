package basalt.acceptance.languages;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.thrift.generated.BatchMutation;
import org.apache.hadoop.hbase.thrift.generated.ColumnDescriptor;
import org.apache.hadoop.hbase.thrift.generated.Hbase;
import org.apache.hadoop.hbase.thrift.generated.Mutation;
import org.apache.hadoop.hbase.thrift.generated.TAppend;
import org.apache.hadoop.hbase.thrift.generated.TIncrement;
import org.apache.hadoop.hbase.thrift.generated.TRegionInfo;
import org.apache.hadoop.hbase.thrift.generated.TRowResult;
import org.apache.hadoop.hbase.thrift.generated.TScan;
import org.apache.thrift.TBase;
import org.apache.thrift.TBaseHelper;
import org.apache.thrift.TFieldIdEnum;

/**
 * Every method of HBase's generated client, with seeded arguments. Each call and its answer is
 * noted.
 */
final class ThriftScript {
  private static final ByteBuffer TABLE = bytes("things");
  private static final Map<ByteBuffer, ByteBuffer> NONE = Map.of();
  private static final List<String> ROWS = List.of("a", "ab", "b", "b\u00ff", "c\u0000", "d");
  private static final List<String> COLUMNS = List.of("f:x", "f:y", "f:", "g:x:\u00ff");
  private static final List<String> FILTERS =
      List.of(
          "KeyOnlyFilter()",
          "PrefixFilter('b') OR QualifierFilter(=, 'binary:y')",
          "SingleColumnValueFilter('f', 'x', >, 'binary:v5', true, true)",
          "QualifierFilter(>=, 'binary:x') AND ValueFilter(!=, 'substring:1')");

  final Set<String> called = new TreeSet<>();
  private final Random random = new Random(8);
  private final Hbase.Iface client;

  /** Rises, so that no put is hidden by a marker, which a compaction could drop at any time. */
  private long time = 100;

  ThriftScript(Hbase.Iface real, Side side) {
    client =
        (Hbase.Iface)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Hbase.Iface.class},
                (self, method, arguments) -> {
                  String name = method.getName();
                  called.add(name);
                  boolean takesId = name.matches("scanner(Get.*|Close)");
                  String call =
                      name + (takesId || arguments == null ? "" : show(Arrays.asList(arguments)));
                  try {
                    Object result = method.invoke(real, arguments);
                    side.note(
                        call
                            + ": "
                            + (name.matches("scannerOpen.*|getClusterId") ? "" : show(result)));
                    return result;
                  } catch (InvocationTargetException e) {
                    side.note(call + " throws " + e.getCause().getClass().getSimpleName());
                    return method.getReturnType() == boolean.class
                        ? false
                        : method.getReturnType() == long.class ? (Object) 0L : null;
                  }
                });
  }

  private static String show(Object value) {
    if (value instanceof ByteBuffer buffer) {
      return show(TBaseHelper.byteBufferToByteArray(buffer.duplicate()));
    } else if (value instanceof byte[] array) {
      return Bytes.wrap(array).toString();
    } else if (value instanceof TRegionInfo region) {
      return show(
          List.of(region.getStartKey(), region.getEndKey(), region.version, region.port > 0));
    } else if (value instanceof TBase<?, ?> struct) {
      return showFields(struct);
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> show(entry.getKey()) + "=" + show(entry.getValue()))
          .sorted()
          .toList()
          .toString();
    }
    return value instanceof List<?> list
        ? list.stream().map(ThriftScript::show).toList().toString()
        : String.valueOf(value);
  }

  private static <F extends TFieldIdEnum> String showFields(TBase<?, F> struct) {
    return show(
        IntStream.rangeClosed(1, 10)
            .mapToObj(struct::fieldForId)
            .filter(field -> field != null && struct.isSet(field))
            .map(field -> field.getFieldName() + ":" + show(struct.getFieldValue(field)))
            .toList());
  }

  private static ByteBuffer bytes(String text) {
    return ByteBuffer.wrap(text.getBytes(StandardCharsets.ISO_8859_1));
  }

  private ByteBuffer pick(List<String> choices) {
    return bytes(choices.get(random.nextInt(choices.size())));
  }

  private ByteBuffer row() {
    return pick(ROWS);
  }

  private ByteBuffer columnOrFamily() {
    return random.nextInt(4) == 0 ? pick(List.of("f", "g")) : pick(COLUMNS);
  }

  private <T> List<T> some(Supplier<T> one) {
    return Stream.generate(one).limit(random.nextInt(4)).toList();
  }

  private List<ByteBuffer> columns() {
    return some(this::columnOrFamily);
  }

  private long past() {
    return time + 1 - random.nextInt(12);
  }

  private Mutation put(ByteBuffer column, String value) {
    return new Mutation(false, column, bytes(value), true);
  }

  /** No put is of a column that is also deleted: only Basalt keeps the order of those two. */
  private List<Mutation> changes() {
    List<Mutation> changes =
        some(
            () ->
                random.nextInt(6) == 0
                    ? new Mutation(true, columnOrFamily(), null, true)
                    : put(pick(COLUMNS), "v" + random.nextInt(10))
                        .setWriteToWAL(random.nextBoolean()));
    return changes.stream()
        .filter(
            put ->
                put.isDelete
                    || changes.stream()
                        .noneMatch(
                            delete ->
                                delete.isDelete
                                    && (delete.column.equals(put.column)
                                        || (delete.column.remaining() == 1
                                            && delete.getColumn()[0] == put.getColumn()[0]))))
        .toList();
  }

  void run() throws Exception {
    tables();
    for (int round = 0; round < 25; round++) {
      write();
      read();
      scan();
    }
    stampedByTheServer();
    failures();
    client.disableTable(TABLE);
    client.getTableNamesWithIsTableEnabled();
    client.getRow(TABLE, row(), NONE);
    client.enableTable(TABLE);
    client.isTableEnabled(TABLE);
    client.disableTable(TABLE);
    client.deleteTable(TABLE);
    client.getTableNames();
  }

  private void tables() throws Exception {
    List<ColumnDescriptor> families =
        List.of(
            new ColumnDescriptor().setName(bytes("f:")).setMaxVersions(99),
            new ColumnDescriptor()
                .setName(bytes("g"))
                .setMaxVersions(50)
                .setCompression("gz")
                .setInMemory(true)
                .setBloomFilterType("ROWCOL")
                .setBlockCacheEnabled(true)
                .setTimeToLive(-1),
            new ColumnDescriptor().setName(bytes("h:")).setTimeToLive(5000));
    client.createTable(TABLE, families);
    client.createTable(TABLE, families);
    client.createTable(bytes("unnamed"), List.of(new ColumnDescriptor()));
    client.getTableNames();
    client.getColumnDescriptors(TABLE);
    client.getTableRegions(TABLE);
    client.getRegionInfo(bytes("things,a,99999999999999"));
    client.compact(TABLE);
    client.majorCompact(TABLE);
    client.getThriftServerType();
    assertThat(client.getClusterId()).isNotBlank();
  }

  private void write() throws Exception {
    client.mutateRowTs(TABLE, row(), changes(), ++time, NONE);
    client.mutateRowsTs(
        TABLE,
        ROWS.stream().map(row -> new BatchMutation(bytes(row), changes())).toList(),
        ++time,
        NONE);
    if (random.nextBoolean()) {
      client.deleteAllTs(TABLE, row(), columnOrFamily(), past() - 1, NONE);
    } else {
      client.deleteAllRowTs(TABLE, row(), past() - 1, NONE);
    }
  }

  private void read() throws Exception {
    client.get(TABLE, row(), columnOrFamily(), NONE);
    client.getVer(TABLE, row(), columnOrFamily(), 1 + random.nextInt(3), NONE);
    client.getVerTs(TABLE, row(), columnOrFamily(), past(), 2, null);
    client.getRow(TABLE, row(), NONE);
    client.getRowTs(TABLE, row(), past(), NONE);
    client.getRowWithColumns(TABLE, row(), columns(), NONE);
    client.getRowWithColumnsTs(TABLE, row(), columns(), past(), NONE);
    client.getRows(TABLE, some(this::row), NONE);
    client.getRowsTs(TABLE, some(this::row), past(), NONE);
    client.getRowsWithColumns(TABLE, some(this::row), null, NONE);
    client.getRowsWithColumnsTs(TABLE, some(this::row), columns(), past(), NONE);
  }

  private void scan() throws Exception {
    drain(client.scannerOpen(TABLE, row(), columns(), NONE));
    drain(client.scannerOpenTs(TABLE, bytes(""), columns(), past(), NONE));
    drain(client.scannerOpenWithStop(TABLE, row(), row(), columns(), NONE));
    drain(client.scannerOpenWithStopTs(TABLE, row(), row(), null, past(), NONE));
    drain(client.scannerOpenWithPrefix(TABLE, row(), columns(), NONE));
    drain(
        client.scannerOpenWithScan(
            TABLE,
            new TScan()
                .setFilterString(pick(FILTERS))
                .setTimestamp(past())
                .setSortColumns(random.nextBoolean()),
            NONE));
    drain(
        client.scannerOpenWithScan(
            TABLE,
            new TScan()
                .setStartRow(row())
                .setStopRow(row())
                .setReversed(random.nextBoolean())
                .setColumns(columns()),
            NONE));
    drain(
        client.scannerOpenWithScan(
            TABLE, new TScan().setBatchSize(2).setCaching(3).setCacheBlocks(false), NONE));
  }

  private void drain(int scanner) throws Exception {
    List<TRowResult> rows = client.scannerGet(scanner);
    while (!rows.isEmpty()) {
      rows = client.scannerGetList(scanner, 3);
    }
    client.scannerClose(scanner);
  }

  private void stampedByTheServer() throws Exception {
    ByteBuffer row = bytes("now");
    ByteBuffer counter = bytes("h:n");
    client.mutateRow(
        TABLE,
        row,
        List.of(
            put(bytes("f:x"), "1"),
            put(bytes("f:y"), "2"),
            new Mutation().setColumn(bytes("g:empty"))),
        NONE);
    client.mutateRows(
        TABLE,
        List.of(
            new BatchMutation(
                row,
                List.of(put(bytes("h:z"), "3"), new Mutation(true, bytes("f:y"), null, true)))),
        NONE);
    client.atomicIncrement(TABLE, row, counter, 5);
    client.atomicIncrement(TABLE, row, bytes("h"), -1);
    client.increment(new TIncrement(TABLE, row, counter, 10));
    client.incrementRows(
        List.of(
            new TIncrement(TABLE, row, counter, 100), new TIncrement(TABLE, row, counter, 1000)));
    client.atomicIncrement(TABLE, row, counter, 0);
    client.atomicIncrement(TABLE, row, bytes("f:x"), 1);
    client.append(
        new TAppend(
            TABLE, row, List.of(bytes("f:x"), bytes("f:new")), List.of(bytes("+"), bytes("-"))));
    client.checkAndPut(TABLE, row, bytes("f:x"), bytes("1"), put(bytes("f:lost"), "v"), NONE);
    client.checkAndPut(TABLE, row, bytes("f:x"), bytes("1+"), put(bytes("f:won"), "v"), NONE);
    client.checkAndPut(TABLE, row, bytes("f:absent"), null, put(bytes("f:absent"), "v"), NONE);
    client.deleteAll(TABLE, row, bytes("f:new"), NONE);
    client.getRow(TABLE, row, NONE);
    client.deleteAllRow(TABLE, row, NONE);
    client.getRow(TABLE, row, NONE);
  }

  private void failures() throws Exception {
    ByteBuffer missing = bytes("missing");
    client.getRow(missing, row(), NONE);
    client.get(TABLE, row(), bytes("none:x"), NONE);
    client.mutateRow(missing, row(), List.of(put(bytes("f:x"), "v")), NONE);
    client.mutateRow(TABLE, row(), List.of(put(bytes("none:x"), "v")), NONE);
    client.mutateRow(TABLE, bytes(""), List.of(put(bytes("f:x"), "v")), NONE);
    client.getTableRegions(missing);
    client.getColumnDescriptors(missing);
    client.isTableEnabled(missing);
    client.enableTable(TABLE);
    client.deleteTable(TABLE);
    client.deleteTable(missing);
    client.scannerGet(-5);
    client.scannerClose(-5);
  }
}
