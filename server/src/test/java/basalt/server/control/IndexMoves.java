package basalt.server.control;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Condition;
import basalt.api.Database;
import basalt.api.Durability;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.TimeRange;
import basalt.api.Write;
import basalt.api.admin.Admin;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.Snapshot;
import basalt.api.filter.FilterLanguage;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import basalt.api.index.IndexStatus;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.storage.bulk.PackedRows;
import basalt.storage.io.Encoder;
import basalt.storage.io.ManualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * Random steps on one indexed table. It has few rows, columns, values and timestamps, so that they
 * collide in every way.
 */
public final class IndexMoves {
  public static final TableName TABLE = TableName.of("t");

  private static final List<Bytes> VALUES =
      Stream.of("", "a", "a\0", "a\0\1", "ab", "b", "\0").map(Bytes::of).toList();
  private static final List<IndexSchema.Column> COLUMNS =
      List.of(
          IndexSchema.Column.of("f", "a"),
          IndexSchema.Column.of("f", "b"),
          IndexSchema.Column.of("f", ""),
          IndexSchema.Column.of("g", "a"));
  private static final List<IndexSchema.Form> FORMS =
      List.of(
          IndexSchema.Form.AS_IT_IS,
          IndexSchema.Form.AS_IT_IS,
          new IndexSchema.Form(true, true, 0),
          new IndexSchema.Form(false, false, 2));
  private static final IndexSchema.KeyField DIGIT =
      new IndexSchema.KeyField(
          List.of(new IndexSchema.FieldShape(1, false), new IndexSchema.FieldShape(1, true)));

  final List<String> history = Collections.synchronizedList(new ArrayList<>());
  private final Random random;
  private final boolean expires;
  private final LongSupplier millis;
  private final LongConsumer advanceMillis;

  IndexMoves(long seed, ManualClock clock) {
    this(seed, clock::millis, clock::advance);
  }

  public IndexMoves(long seed, LongSupplier millis, LongConsumer advanceMillis) {
    random = new Random(seed);
    random.nextInt();
    expires = random.nextBoolean();
    this.millis = millis;
    this.advanceMillis = advanceMillis;
  }

  public void createTable(Admin admin) {
    boolean isSalted = random.nextInt(4) == 0;
    admin.createTable(
        log(
            TableSchema.of(TABLE.toString(), family("f"), family("g"))
                .with("SALT_BUCKETS", isSalted ? "3" : "0")),
        isSalted ? List.of() : List.of(row()));
  }

  /** Makes one step. One that the table's state does not allow is refused, and that is fine. */
  public void step(Database database, Duration timeout) {
    try {
      if (random.nextInt(5) > 1) {
        write(database.table(TABLE).withTimeout(timeout));
      } else {
        administer(database, timeout);
      }
    } catch (BasaltException e) {
      log("failed: " + e.getMessage());
      assertThat(e.code()).as("%s", e).isNotIn(ErrorCode.INTERNAL, ErrorCode.DAMAGED);
    }
  }

  public void write(Table table) {
    table
        .writeAll(
            Stream.generate(this::nextWrite).limit(1 + random.nextInt(6)).map(this::log).toList())
        .stream()
        .map(result -> result.handle((done, failure) -> failure))
        .map(CompletableFuture::join)
        .filter(Objects::nonNull)
        .toList()
        .forEach(
            failure -> {
              throw BasaltException.from(failure);
            });
  }

  private Write nextWrite() {
    Bytes row = row();
    return switch (random.nextInt(12)) {
      case 0 -> Write.of(delete(row), put(row));
      case 1 -> Write.of(put(row), delete(row));
      case 2 -> Write.of(put(row)).onlyIf(Condition.isEqual(row, "f", "a", pick(VALUES)));
      case 3 -> Write.of(Mutation.append(row).value("f", "a", pick(VALUES)).build());
      case 4 -> Write.of(Mutation.increment(row).value("g", "a", Bytes.of(1L)).build());
      case 5, 6, 7 -> Write.of(delete(row));
      default -> Write.of(put(row));
    };
  }

  private Mutation put(Bytes row) {
    Mutation.Builder put = Mutation.put(row).durability(pick(List.of(Durability.values())));
    for (int i = random.nextInt(3); i >= 0; i--) {
      IndexSchema.Column column = pick(COLUMNS);
      put.at(timestamp()).value(column.family(), column.qualifier(), pick(VALUES));
    }
    return (expires && random.nextInt(3) == 0 ? put.ttl(Duration.ofMillis(span())) : put).build();
  }

  private Mutation delete(Bytes row) {
    Mutation.Builder delete = Mutation.delete(row).at(timestamp());
    CellType type = pick(List.of(CellType.values()));
    IndexSchema.Column column = pick(COLUMNS);
    return (type == CellType.PUT
            ? delete
            : delete.marker(type, column.family(), column.qualifier()))
        .build();
  }

  private void administer(Database database, Duration timeout) {
    Admin admin = database.admin();
    if (!admin.table(TABLE).enabled()) {
      admin.enableTable(TABLE);
    }
    List<RegionInfo> regions = regions(admin, TABLE);
    List<RegionInfo> ofAny = regions(admin, pick(tables(admin)));
    RegionInfo region = pick(ofAny);
    int choice = random.nextInt(28);
    log("step " + choice + " on " + region);
    switch (choice) {
      case 0, 1, 2, 3 -> admin.createIndex(TABLE, log(index()));
      case 4 -> admin.dropIndex(TABLE, indexName());
      case 5, 6, 7, 8 -> admin.flush(regions);
      case 9 -> admin.flush(ofAny);
      case 10, 11, 12 -> admin.compact(region, Optional.empty(), random.nextBoolean());
      case 13, 14 ->
          admin.split(region, region.table().equals(TABLE) ? Optional.of(row()) : Optional.empty());
      case 15, 16 -> admin.merge(ofAny.subList(0, Math.min(2, ofAny.size())));
      case 17 ->
          admin.alterTable(TABLE, old -> old.withFamily(log(family(pick(List.of("f", "g"))))));
      case 18 -> rarely(admin, regions);
      case 19, 20, 21 -> load(database.table(TABLE).withTimeout(timeout), pick(regions));
      case 22, 23 -> admin.move(region, Optional.empty());
      default -> advanceMillis.accept(log(span()));
    }
  }

  private void rarely(Admin admin, List<RegionInfo> regions) {
    switch (log(random.nextInt(5))) {
      case 0 -> admin.truncateRegion(pick(regions));
      case 1 -> {
        admin.deleteFamily(TABLE, Bytes.of("g"));
        admin.addFamily(TABLE, family("g"));
      }
      case 2 -> {
        admin.disableTable(TABLE);
        admin.truncateTable(TABLE, random.nextBoolean());
      }
      default -> {
        if (admin.snapshots().isEmpty()) {
          admin.takeSnapshot(Snapshot.of("s", TABLE));
        } else {
          admin.disableTable(TABLE);
          admin.restoreSnapshot("s");
          admin.enableTable(TABLE);
          admin.deleteSnapshot("s");
        }
      }
    }
  }

  /** A bulk load, with a write between its start and its end. */
  private void load(Table table, RegionInfo region) {
    List<Bytes> rows =
        Stream.generate(this::row).limit(6).filter(region::holds).distinct().sorted().toList();
    if (rows.isEmpty()) {
      return;
    }
    long id = random.nextLong();
    Bytes chunk =
        Encoder.encode(
            out -> {
              out.putLong(id);
              out.putVarint(0);
              for (Bytes row : rows) {
                Mutation mutation = random.nextInt(4) == 0 ? delete(row) : put(row);
                List<Cell> cells =
                    mutation.cells().stream()
                        .limit(1)
                        .filter(cell -> !cell.type().isFamilyMarker())
                        .map(cell -> cell.withTtl(mutation.ttlMillis()))
                        .toList();
                PackedRows.write(out, row, log(cells));
              }
            });
    BasaltException.await(table.invoke(rows.get(0), PackedRows.SERVICE, PackedRows.ADD, chunk));
    try {
      write(table);
    } finally {
      Bytes request = Encoder.encode(out -> out.putLong(id));
      BasaltException.await(
          table.invoke(rows.get(0), PackedRows.SERVICE, PackedRows.ATTACH, request));
    }
  }

  /** Compares each index, as a whole and by random scans, with a scan of the table. */
  public void check(Database database) {
    Admin admin = database.admin();
    if (!admin.table(TABLE).enabled()) {
      admin.enableTable(TABLE);
    }
    for (IndexStatus status : admin.indexes(TABLE)) {
      IndexSchema index = status.schema();
      Selection.Builder covered = Selection.builder();
      index.columns().forEach(column -> covered.column(column.family(), column.qualifier()));
      for (IndexScan scan :
          List.of(IndexScan.of(index.name()).select(covered.build()), scan(index))) {
        IndexOracle.check(
            database.table(TABLE), index, scan, () -> "after " + String.join("\n", history));
      }
    }
  }

  private IndexScan scan(IndexSchema index) {
    int equal = random.nextInt(index.parts().size() + 1);
    boolean isBounded = equal < index.parts().size();
    Selection.Builder selection = Selection.builder();
    switch (random.nextInt(5)) {
      case 0 -> selection.column("f", "b");
      case 1 -> selection.family("f").versions(3);
      case 2 -> selection.timeRange(new TimeRange(0, millis.getAsLong()));
      case 3 -> selection.filter(FilterLanguage.parse(Bytes.of("ValueFilter(>, 'binary:a')")));
      default -> {}
    }
    return new IndexScan(
        index.name(),
        Stream.generate(() -> random.nextInt(4) == 0 ? null : pick(VALUES)).limit(equal).toList(),
        isBounded ? bound() : null,
        isBounded ? bound() : null,
        random.nextBoolean(),
        selection.build(),
        random.nextBoolean() ? Integer.MAX_VALUE : 1 + random.nextInt(3));
  }

  private IndexScan.Bound bound() {
    return random.nextBoolean() ? null : new IndexScan.Bound(pick(VALUES), random.nextBoolean());
  }

  public IndexSchema index() {
    List<IndexSchema.Part> parts = new ArrayList<>();
    for (int i = random.nextInt(2); i >= 0; i--) {
      parts.add(new IndexSchema.Part(pick(COLUMNS), random.nextBoolean(), pick(FORMS)));
    }
    if (random.nextInt(4) == 0) {
      parts.add(random.nextInt(2), new IndexSchema.Part(DIGIT, random.nextBoolean()));
    }
    List<IndexSchema.Column> covered =
        Stream.generate(() -> pick(COLUMNS)).limit(random.nextInt(3)).toList();
    return new IndexSchema(
        indexName(), parts, covered, random.nextBoolean(), random.nextBoolean(), false);
  }

  private FamilySchema family(String name) {
    FamilySchema family =
        FamilySchema.of(name)
            .with("VERSIONS", pick(List.of("1", "1", "3")))
            .with("BLOOMFILTER", pick(List.of("ROW", "ROWCOL")))
            .with("KEEP_DELETED_CELLS", pick(List.of("FALSE", "FALSE", "TRUE", "TTL")))
            .with("NEW_VERSION_BEHAVIOR", Boolean.toString(random.nextInt(4) == 0));
    return expires && random.nextBoolean()
        ? family
            .with("TTL", pick(List.of("100", "400")))
            .with("MIN_VERSIONS", pick(List.of("0", "0", "1")))
        : family;
  }

  /** Returns the table, and those of its global indexes. */
  static List<TableName> tables(Admin admin) {
    return Stream.concat(
            Stream.of(TABLE),
            IndexDefinition.of(admin.table(TABLE).schema()).stream()
                .filter(index -> !index.schema().local())
                .map(index -> IndexDefinition.tableOf(index.id())))
        .toList();
  }

  static List<RegionInfo> regions(Admin admin, TableName table) {
    return admin.regions(table).stream().map(RegionLocation::region).toList();
  }

  private long timestamp() {
    return random.nextBoolean()
        ? Cell.LATEST
        : (millis.getAsLong() / 50_000 + random.nextInt(4) - 2) * 50_000;
  }

  private long span() {
    return pick(List.of(1L, 30_000L, 90_000L, 200_000L));
  }

  private String indexName() {
    return "i" + random.nextInt(4);
  }

  private Bytes row() {
    return Bytes.of("r" + random.nextInt(7));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  <T> T log(T event) {
    history.add(String.valueOf(event));
    return event;
  }
}
