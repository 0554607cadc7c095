package basalt.server.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.Snapshot;
import basalt.api.admin.TableStatus;
import basalt.api.index.EntryKeys;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import basalt.api.index.IndexStatus;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.server.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
@ParameterizedClass
@EnumSource(TestDatabase.Mode.class)
class IndexTest {
  private static final IndexSchema.Column CITY = IndexSchema.Column.of("f", "city");
  private static final IndexSchema BY_CITY =
      IndexSchema.on("by city", CITY).covering(List.of(IndexSchema.Column.of("g", "age")));
  private static final TableName NAME = TableName.of("people");

  @Parameter TestDatabase.Mode mode;
  private TestDatabase test;
  private Admin admin;
  private Table table;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    test = new TestDatabase(mode, folder);
    admin = test.admin;
    table = test.create(TableSchema.of("people", FamilySchema.of("f"), FamilySchema.of("g")), "m");
    put("zed", "London");
    put("ada", "London");
    put("bob", "Paris");
  }

  @AfterEach
  void close() {
    test.close();
  }

  private void put(String row, String city) {
    table.write(
        Mutation.put(Bytes.of(row))
            .value("f", "city", Bytes.of(city))
            .value("g", "age", Bytes.of("36")));
  }

  private static List<String> keys(Table table, IndexScan scan) {
    return table.scan(scan).stream().map(row -> row.key().toText()).toList();
  }

  private List<String> in(String city) {
    return keys(table, IndexScan.of(BY_CITY.name(), Bytes.of(city)));
  }

  private TableName indexTable() {
    return IndexDefinition.tableOf(
        IndexDefinition.named(admin.table(NAME).schema(), BY_CITY.name()).id());
  }

  private static void assertRefused(ErrorCode code, String words, Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(BasaltException.class, e -> assertThat(e.code()).isEqualTo(code))
        .hasMessageContaining(words);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void isBuiltKeptAndDropped(boolean local) {
    IndexSchema index = local ? BY_CITY.asLocal() : BY_CITY;
    admin.createIndex(NAME, index);
    admin.awaitIndex(NAME, index.name());
    assertThat(admin.indexes(NAME)).containsExactly(new IndexStatus(index, true, 1));
    assertThat(in("London")).containsExactly("ada", "zed");
    put("ada", "Paris");
    assertThat(in("Paris")).containsExactly("ada", "bob");
    assertThat(table.scan(IndexScan.of(index.name()).reverse().withLimit(2)).nextPage().join())
        .containsExactly(table.get(Bytes.of("bob")), table.get(Bytes.of("ada")));
    assertRefused(ErrorCode.INDEX_EXISTS, "by city", () -> admin.createIndex(NAME, index));
    admin.disableTable(NAME);
    assertRefused(ErrorCode.TABLE_NOT_ENABLED, "people", () -> in("Paris"));
    admin.enableTable(NAME);
    admin.dropIndex(NAME, index.name());
    assertRefused(ErrorCode.INDEX_NOT_FOUND, "by city", () -> in("Paris"));
    assertRefused(ErrorCode.INDEX_NOT_FOUND, "by city", () -> admin.dropIndex(NAME, index.name()));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLongScanGoesOnThroughSplitsAndARebuild(boolean local) {
    TestDatabase.put(
        table, IntStream.range(0, 20_000).mapToObj(i -> "%c%05d".formatted('a' + i % 26, i)));
    IndexSchema index =
        new IndexSchema(
            "q", IndexSchema.on("q", IndexSchema.Column.of("f", "q")).parts(), List.of(), local);
    admin.createIndex(NAME, index);
    Iterator<Row> rows = table.scan(IndexScan.of("q")).iterator();
    List<Bytes> keys = new ArrayList<>(List.of(rows.next().key()));
    admin.split(test.regions(table).get(0), Optional.of(Bytes.of("f")));
    Stream.generate(rows::next).limit(9000).forEach(row -> keys.add(row.key()));
    admin.modifyFamily(NAME, FamilySchema.of("f").with("TTL", "100000"));
    rows.forEachRemaining(row -> keys.add(row.key()));
    assertThat(keys).isSorted().hasSize(20_000).doesNotHaveDuplicates();
  }

  @Test
  void aCoveredReadOfConfirmedEntriesLeavesTheTableAlone() {
    admin.createIndex(NAME, BY_CITY);
    admin.awaitIndex(NAME, BY_CITY.name());
    Selection age = Selection.builder().column("g", "age").build();
    Row ada = table.get(new Get(Bytes.of("ada"), age));
    test.regions(table).forEach(region -> admin.setAssigned(region, false));
    assertThat(
            table.scan(IndexScan.of(BY_CITY.name(), Bytes.of("London")).select(age)).stream()
                .toList())
        .hasSize(2)
        .first()
        .isEqualTo(ada);
  }

  @Test
  void itsTableIsOutOfUsersWay() {
    admin.createIndex(NAME, BY_CITY);
    TableName own = indexTable();
    assertThat(admin.tables()).extracting(TableStatus::name).containsExactly(TableName.META, NAME);
    assertRefused(
        ErrorCode.READ_ONLY,
        "read only",
        () ->
            test.database
                .table(own)
                .write(Mutation.put(Bytes.of("x")).value("e", "", Bytes.EMPTY)));
    for (Runnable change :
        List.<Runnable>of(
            () -> admin.disableTable(own),
            () -> admin.addFamily(own, FamilySchema.of("x")),
            () -> admin.truncateRegion(admin.regions(own).get(0).region()),
            () -> admin.createIndex(own, BY_CITY),
            () ->
                admin.createTable(
                    TableSchema.of("hbase:index-x", FamilySchema.of("f")), List.of()))) {
      assertRefused(ErrorCode.CONSTRAINT_VIOLATED, "kept for", change);
    }
    admin.disableTable(NAME);
    admin.deleteTable(NAME);
    assertThat(admin.findTable(own)).isEmpty();
  }

  @Test
  void modifyTableCannotTouchDefinitions() {
    admin.createIndex(NAME, BY_CITY);
    admin.awaitIndex(NAME, BY_CITY.name());
    TableName own = indexTable();
    TableSchema bare =
        TableSchema.of("people", FamilySchema.of("f").with("VERSIONS", "5"), FamilySchema.of("g"));
    admin.modifyTable(bare);
    admin.modifyTable(bare.with("INDEX$by city", "junk").with("INDEX$other", "junk"));
    assertThat(admin.indexes(NAME)).containsExactly(new IndexStatus(BY_CITY, true, 1));
    assertThat(indexTable()).isEqualTo(own);
    assertRefused(
        ErrorCode.INVALID_ARGUMENT,
        "INDEX$x",
        () -> test.create(TableSchema.of("other", FamilySchema.of("f")).with("INDEX$x", "junk")));
  }

  @Test
  void goesWithAnIndexedFamilyAndOutlivesACoveredOne() {
    admin.createIndex(NAME, BY_CITY);
    admin.addFamily(NAME, FamilySchema.of("h"));
    admin.deleteFamily(NAME, Bytes.of("g"));
    assertThat(in("London")).containsExactly("ada", "zed");
    assertThat(admin.indexes(NAME).get(0).schema().covered()).isEmpty();
    TableName own = indexTable();
    admin.deleteFamily(NAME, Bytes.of("f"));
    assertThat(admin.indexes(NAME)).isEmpty();
    assertThat(admin.findTable(own)).isEmpty();
  }

  @Test
  void aCloneAndACopyOfTheSchemaHaveIndexesOfTheirOwn() {
    admin.createIndex(NAME, BY_CITY);
    admin.takeSnapshot(Snapshot.of("s", NAME));
    admin.cloneSnapshot("s", TableName.of("clone"));
    TableSchema schema = admin.table(NAME).schema();
    Table empty =
        test.create(new TableSchema(TableName.of("empty"), schema.families(), schema.options()));
    put("bob", "London");
    IndexScan london = IndexScan.of(BY_CITY.name(), Bytes.of("London"));
    assertThat(keys(test.database.table("clone"), london)).containsExactly("ada", "zed");
    assertThat(keys(empty, london)).isEmpty();
    assertThat(in("London")).containsExactly("ada", "bob", "zed");
  }

  @Test
  void aValueThatIsTooLongStopsTheBuildUntilItIsMended() {
    put("eve", "x".repeat(EntryKeys.MAX_BYTES));
    admin.createIndex(NAME, BY_CITY);
    assertRefused(
        ErrorCode.CONSTRAINT_VIOLATED, "row 'eve'", () -> admin.awaitIndex(NAME, BY_CITY.name()));
    assertRefused(
        ErrorCode.CONSTRAINT_VIOLATED,
        "row 'ada'",
        () -> put("ada", "y".repeat(EntryKeys.MAX_BYTES)));
    put("eve", "London");
    while (!admin.indexes(NAME).get(0).ready()) {
      Thread.yield();
    }
    assertThat(in("London")).containsExactly("ada", "eve", "zed");
    assertThat(in("x".repeat(100_000))).isEmpty();
  }

  @Test
  void refusesWhatIsNoIndexOrNoScanOfIt() {
    assertRefused(
        ErrorCode.INVALID_ARGUMENT,
        "one column",
        () -> admin.createIndex(NAME, IndexSchema.on("i")));
    assertRefused(
        ErrorCode.INVALID_ARGUMENT,
        "name",
        () -> admin.createIndex(NAME, IndexSchema.on("", CITY)));
    assertRefused(
        ErrorCode.FAMILY_NOT_FOUND,
        "'x'",
        () -> admin.createIndex(NAME, IndexSchema.on("i", IndexSchema.Column.of("x", "y"))));
    admin.createIndex(NAME, BY_CITY);
    assertRefused(
        ErrorCode.INVALID_ARGUMENT,
        "1 parts",
        () -> keys(table, IndexScan.of(BY_CITY.name(), Bytes.EMPTY, Bytes.EMPTY)));
  }
}
