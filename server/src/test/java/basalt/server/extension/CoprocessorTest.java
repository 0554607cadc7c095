package basalt.server.extension;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Condition;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.Mutation;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.filter.CustomFilter;
import basalt.api.filter.FilterLanguage;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.server.Node;
import basalt.server.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CoprocessorTest {
  private static final TableName NAME = TableName.of("t");
  private static final TableSchema PLAIN =
      TableSchema.of("t", FamilySchema.of("f"), FamilySchema.of("g"));

  @TempDir Path folder;
  private TestDatabase test;

  private Table open(
      TestDatabase.Mode mode, Map<String, String> settings, TableSchema schema, String... splits)
      throws IOException {
    test = new TestDatabase(mode, folder.resolve("data"), settings);
    Fixtures.pack(folder.resolve("data/coprocessors/test.jar"));
    return test.create(schema, splits);
  }

  private Table open(TestDatabase.Mode mode, String... splits) throws IOException {
    return open(mode, Map.of(), PLAIN, splits);
  }

  @AfterEach
  void close() {
    test.close();
  }

  private static String spec(Class<?> type, String rest) {
    return "test.jar|" + type.getName() + "|" + rest;
  }

  private void attach(int number, String spec) {
    test.admin.alterTable(NAME, schema -> schema.with("coprocessor$" + number, spec));
  }

  private static Write put(String row) {
    return Write.of(Mutation.put(Bytes.of(row)).value("f", "q", Bytes.of(row)).build());
  }

  private static List<String> cells(Table table, Scan scan) {
    try (RowScanner rows = table.scan(scan)) {
      return rows.stream()
          .flatMap(row -> row.cells().stream())
          .map(cell -> cell.row() + " " + cell.qualifier() + "=" + cell.value())
          .toList();
    }
  }

  private static void assertFails(ErrorCode code, String hint, Runnable call) {
    assertThatThrownBy(call::run)
        .hasMessageContaining(hint)
        .hasFieldOrPropertyWithValue("code", code);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, Integer.MAX_VALUE})
  void observersSeeTheWritesOfATransactionOnce(int batchBytes) throws IOException {
    Table table = open(TestDatabase.Mode.REMOTE, "b");
    Table log = test.create(TableSchema.of("log", FamilySchema.of("f")));
    attach(1, spec(Fixtures.Suffixer.class, "1|suffix=1"));
    attach(2, spec(Fixtures.Recorder.class, "2|"));
    test.database.transact(
        in ->
            Stream.of("a", "b", "c")
                .map(row -> in.inKeyOrder(batchBytes).table(NAME).write(put(row)))
                .toList());
    assertThat(cells(table, Scan.ALL)).containsExactly("a q=a1", "b q=b1", "c q=c1");
    assertThat(
            log.scan(Scan.ALL).stream()
                .map(row -> row.key().toText() + " " + row.cells().get(0).counter()))
        .contains("postPut a 1 1", "postPut b 1 1", "postPut c 1 1");
  }

  @ParameterizedTest
  @EnumSource
  void observersChangeAndAddMutationsInOrderOfPriority(TestDatabase.Mode mode) throws IOException {
    Table table = open(mode);
    table.write(put("before"));
    attach(1, spec(Fixtures.Suffixer.class, "20|suffix=2"));
    attach(2, spec(Fixtures.SecondSuffixer.class, "10|suffix=1"));
    TestDatabase.put(table, Stream.of("a", "b"));
    table.write(Mutation.delete(Bytes.of("b")));
    test.admin.modifyTable(PLAIN);
    table.write(put("later"));
    assertThat(cells(table, Scan.ALL))
        .containsExactly("a q=a12", "b gone=12", "before q=before", "later q=later");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void observersSeeTheCallerAndTheAttributes(int buckets) throws IOException {
    Table table =
        open(TestDatabase.Mode.REMOTE, Map.of(), PLAIN.with("SALT_BUCKETS", "" + buckets));
    attach(1, Fixtures.Signer.class.getName());
    String user = System.getProperty("user.name");
    table.write(
        Mutation.put(Bytes.of("a"))
            .value("f", "q", Bytes.EMPTY)
            .attribute("note", Bytes.of("hello")));
    assertThat(cells(table, Scan.ALL)).containsExactly("a q=" + user + ":hello");
    Get get = new Get(Bytes.of("a"), Selection.builder().attribute("note", Bytes.of("hi")).build());
    assertFails(ErrorCode.ACCESS_DENIED, user + ":hi", () -> table.get(get));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void indexesFollowWhatObserversWrite(int buckets) throws IOException {
    Table table =
        open(TestDatabase.Mode.REMOTE, Map.of(), PLAIN.with("SALT_BUCKETS", "" + buckets));
    test.admin.createIndex(NAME, IndexSchema.on("value", IndexSchema.Column.of("f", "q")));
    test.admin.createIndex(
        NAME, IndexSchema.on("gone", IndexSchema.Column.of("f", "gone")).asLocal());
    attach(1, spec(Fixtures.Suffixer.class, "|suffix=!"));
    TestDatabase.put(table, Stream.of("a", "b", "c"));
    table.write(Mutation.delete(Bytes.of("b")));
    Map.of(
            IndexScan.of("value"),
            "ac",
            IndexScan.of("value", Bytes.of("a")),
            "",
            IndexScan.of("value", Bytes.of("a!")),
            "a",
            IndexScan.of("gone", Bytes.of("!")),
            "b")
        .forEach(
            (scan, keys) -> {
              try (RowScanner rows = table.scan(scan)) {
                assertThat(
                        rows.stream().map(row -> row.key().toText()).collect(Collectors.joining()))
                    .isEqualTo(keys);
              }
            });
  }

  @Test
  @Timeout(60)
  void observersHearOfWritesFilesAndChanges() throws IOException {
    Table table = open(TestDatabase.Mode.REMOTE);
    Table log = test.create(TableSchema.of("log", FamilySchema.of("f")));
    attach(1, spec(Fixtures.Recorder.class, "|"));
    table.write(put("a"));
    table.write(put("b").onlyIf(Condition.isEqual(Bytes.of("b"), "f", "q", Bytes.of("x"))));
    table.write(Mutation.increment(Bytes.of("n")).value("f", "q", Bytes.of(7)));
    table.write(Mutation.delete(Bytes.of("a")));
    test.admin.flush(test.regions(table));
    test.admin.compact(test.regions(table).get(0), Optional.empty(), true);
    while (log.get(Bytes.of("onFlush")).isEmpty() || log.get(Bytes.of("onCompaction")).isEmpty()) {
      Thread.yield();
    }
    test.admin.disableTable(NAME);
    assertFails(
        ErrorCode.CONSTRAINT_VIOLATED,
        "never truncated",
        () -> test.admin.truncateTable(NAME, false));
    test.admin.deleteTable(NAME);
    assertThat(cells(log, Scan.ALL))
        .map(cell -> cell.substring(0, cell.indexOf(" q=")))
        .containsExactly(
            "ALTER",
            "DELETE",
            "DISABLE",
            "onCompaction",
            "onFlush",
            "postDelete a",
            "postDelta 7",
            "postPut a 1");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void observersAndFiltersShapeReads(int buckets) throws IOException {
    Table table =
        open(TestDatabase.Mode.REMOTE, Map.of(), PLAIN.with("SALT_BUCKETS", "" + buckets));
    TestDatabase.put(table, IntStream.range(1000, 2000).mapToObj(Integer::toString));
    Bytes row = Bytes.of("1501");
    table.write(Mutation.put(row).value("f", "secret", row).value("g", "other", row));
    attach(1, spec(Fixtures.Censor.class, "|"));
    assertThat(table.get(row).cells()).hasSize(1);
    assertThat(table.get(Bytes.of("1003")).cells()).isEmpty();
    assertThat(cells(table, Scan.ALL.reverse())).hasSize(900).startsWith("1999 q=1999");
    assertThat(cells(table, Scan.ALL.withLimit(4))).endsWith("1002 q=1002", "1004 q=1004");

    Selection custom =
        Selection.builder()
            .filter(FilterLanguage.parse("CustomFilter('Unruly', '150') AND PageFilter(100)"))
            .build();
    assertFails(
        ErrorCode.UNSUPPORTED, "no filter 'Unruly'", () -> cells(table, Scan.ALL.select(custom)));
    attach(2, spec(Fixtures.Unruly.class, "|"));
    assertThat(cells(table, Scan.ALL.select(custom))).hasSize(9).startsWith("1500 q=1500");
    Selection alone = custom.withFilter(new CustomFilter("Unruly", Bytes.of("150")));
    assertThat(cells(table, Scan.ALL.select(alone))).hasSize(9).endsWith("1509 q=1509");
    if (buckets > 0) {
      Selection stateful =
          custom.withFilter(FilterLanguage.parse("WHILE CustomFilter('Unruly', '1')"));
      assertFails(
          ErrorCode.UNSUPPORTED,
          "cannot be combined",
          () -> cells(table, Scan.ALL.select(stateful)));
    }
    assertThat(table.get(new Get(row, custom)).cells()).hasSize(1);
    assertThat(table.get(new Get(Bytes.of("1000"), custom)).cells()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aFaultFailsOnlyItsOwnAction(TestDatabase.Mode mode) throws IOException {
    Table table = open(mode, "y");
    attach(1, spec(Fixtures.Unruly.class, "|"));
    List<String> rows =
        List.of("a", "throw", "error", "recurse", "null", "stray", "loop", "refuse", "drop", "b");
    List<String> outcomes =
        table.writeAll(rows.stream().map(CoprocessorTest::put).toList()).stream()
            .map(outcome -> outcome.handle((done, e) -> e == null ? "done" : e.getMessage()).join())
            .toList();
    List<String> hints =
        List.of(
            "done",
            "IllegalStateException: as told",
            "AssertionError",
            "StackOverflowError",
            "returned null|NullPointer",
            "not in the region",
            "its own writes",
            "^Refused as told.$",
            "done",
            "done");
    assertThat(outcomes)
        .zipSatisfy(hints, (outcome, hint) -> assertThat(outcome).containsPattern(hint));
    assertThat(cells(table, Scan.ALL)).containsExactly("a q=a", "b q=b");
    Selection throwing =
        Selection.builder().filter(new CustomFilter("Unruly", Bytes.of("throw"))).build();
    assertFails(
        ErrorCode.COPROCESSOR_FAILED, "as told", () -> cells(table, Scan.ALL.select(throwing)));
    assertFails(ErrorCode.COPROCESSOR_FAILED, "as told", () -> call(table, "error", ""));
    assertThat(call(table, "load", Bytes.class.getName())).isEqualTo("hello");
    assertThat(call(table, "load", Node.class.getName())).isEqualTo("hidden");
  }

  private static String call(Table table, String method, String request) {
    return BasaltException.await(table.invoke(Bytes.EMPTY, "Unruly", method, Bytes.of(request)))
        .toText();
  }

  @Test
  void anOverrunFailsItsRequestAndTheTableServesOn() throws IOException {
    Table table = open(TestDatabase.Mode.REMOTE, Map.of("coprocessor.timeout", "2s"), PLAIN);
    attach(1, spec(Fixtures.Unruly.class, "|"));
    table.write(put("a"));
    Selection hanging =
        Selection.builder().filter(new CustomFilter("Unruly", Bytes.of("hang"))).build();
    CompletableFuture<Bytes> shipped =
        table.invoke(Bytes.EMPTY, CountingEndpoint.NAME, "outlast", Bytes.of("hang"));
    try (RowScanner scanner = table.scan(Scan.ALL.select(hanging))) {
      for (CompletableFuture<?> stuck :
          List.of(
              table.writeAsync(put("hang")),
              table.getAsync(new Get(Bytes.of("a"), hanging)),
              scanner.nextPage())) {
        assertFails(
            ErrorCode.COPROCESSOR_FAILED,
            "took over its 2000 ms",
            () -> BasaltException.await(stuck));
      }
    }
    assertThat(shipped.join().toText())
        .as("a built-in endpoint has no such limit")
        .startsWith("outlasted")
        .contains("2000 ms");
    table.write(put("b"));
    assertThat(cells(table, Scan.ALL)).containsExactly("a q=a", "b q=b");
  }

  @Test
  void aBadCoprocessorFailsTheAlterAndLeavesTheTable() throws IOException {
    Table table = open(TestDatabase.Mode.REMOTE);
    TableSchema before = test.admin.table(NAME).schema();
    Path jars = folder.resolve("data/coprocessors");
    Path outside = Fixtures.pack(folder.resolve("outside.jar"));
    Files.createSymbolicLink(jars.resolve("link.jar"), outside);
    Files.writeString(jars.resolve("text.jar"), "no jar");
    String unruly = "|" + Fixtures.Unruly.class.getName() + "||";
    Map.ofEntries(
            Map.entry("missing.jar" + unruly, "no such file"),
            Map.entry("text.jar" + unruly, "not a jar"),
            Map.entry(outside + unruly, "loaded only from"),
            Map.entry("../../outside.jar" + unruly, "loaded only from"),
            Map.entry("link.jar" + unruly, "loaded only from"),
            Map.entry("hdfs://localhost" + jars + "/test.jar" + unruly, "loaded only from"),
            Map.entry("test.jar|com.example.Missing||", "has no class"),
            Map.entry("test.jar|java.lang.String||", "is no Observer"),
            Map.entry("test.jar" + unruly + "start=throw", "start threw"),
            Map.entry("test.jar" + unruly + "start", "is written"),
            Map.entry(spec(Fixtures.Unruly.class, "first|"), "is written"),
            Map.entry(
                "test.jar|org.apache.hadoop.hbase.security.access.AccessController||",
                "docs/coprocessors.md"))
        .forEach(
            (spec, hint) ->
                assertThatThrownBy(() -> attach(1, spec), spec).hasMessageContaining(hint));
    assertThat(test.admin.table(NAME).schema()).isEqualTo(before);
    attach(1, "file://" + jars + "/test.jar" + unruly);
    assertThat(table.write(put("a")).applied()).isTrue();
  }

  @Test
  void aJarThatHasGoneStopsItsTableUntilItIsBackOrRemoved() throws IOException {
    open(TestDatabase.Mode.EMBEDDED);
    attach(1, spec(Fixtures.Suffixer.class, "|suffix=1"));
    test.close();
    Path jar = folder.resolve("data/coprocessors/test.jar");
    Files.delete(jar);
    test = new TestDatabase(TestDatabase.Mode.EMBEDDED, folder.resolve("data"));
    Table table = test.database.table(NAME);
    assertFails(ErrorCode.INVALID_ARGUMENT, "no such file", () -> table.write(put("a")));
    assertFails(ErrorCode.INVALID_ARGUMENT, "first remove", () -> test.admin.disableTable(NAME));
    Fixtures.pack(jar);
    table.write(put("a"));
    Files.delete(jar);
    test.admin.modifyTable(PLAIN);
    table.write(put("b"));
    assertThat(cells(table, Scan.ALL)).containsExactly("a q=a1", "b q=b");
  }

  @Test
  void tablesThatWriteToEachOtherDoNotDeadlock() throws IOException {
    Table first = open(TestDatabase.Mode.REMOTE);
    attach(1, spec(Fixtures.Mirror.class, "|to=u"));
    Table second =
        test.create(
            TableSchema.of("u", FamilySchema.of("f"))
                .with("coprocessor$1", spec(Fixtures.Mirror.class, "|to=t")));
    IntStream.range(0, 1000)
        .mapToObj(i -> (i % 2 == 0 ? first : second).writeAsync(put("r" + i)))
        .toList()
        .forEach(BasaltException::await);
    assertThat(cells(first, Scan.ALL)).hasSize(1000);
    assertThat(cells(second, Scan.ALL)).hasSize(1000);
  }
}
