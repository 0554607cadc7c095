package basalt.simulation.work;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.RegionLocation;
import basalt.api.index.IndexSchema;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Random admin changes to a table, none of which may change what its rows show. */
record RegionSteps(RandomGenerator random, TableName table, Supplier<Bytes> rows) {
  static final IndexSchema.Column INDEXED = IndexSchema.Column.of("f", "key");

  /** Creates the table, with the families f and g. */
  void create(Admin admin, boolean isSalted) {
    create(admin, isSalted, FamilySchema::of);
  }

  void create(Admin admin, boolean isSalted, Function<String, FamilySchema> family) {
    admin.createTable(
        TableSchema.of(table.toString(), family.apply("f"), family.apply("g"))
            .with("SALT_BUCKETS", isSalted ? "3" : "0"),
        isSalted ? List.of() : Stream.generate(rows).limit(3).distinct().toList());
    if (random.nextBoolean()) {
      admin.createIndex(table, index());
    }
  }

  void step(Admin admin) {
    List<RegionLocation> all = admin.regions(pick(IndexChecks.tablesOf(admin, table)));
    List<RegionInfo> regions = all.stream().map(RegionLocation::region).toList();
    int place = random.nextInt(regions.size());
    RegionInfo region = regions.get(place);
    switch (random.nextInt(14)) {
      case 0, 1 ->
          admin.split(
              region, region.table().equals(table) ? Optional.of(rows.get()) : Optional.empty());
      case 2 -> admin.merge(regions.subList(Math.max(0, place - 1), place + 1));
      case 3, 4, 5 -> admin.move(region, Optional.empty());
      case 6, 7 -> admin.flush(regions);
      case 8, 9 -> admin.compact(region, Optional.empty(), random.nextBoolean());
      case 10 -> admin.balance(false);
      case 11 -> admin.dropIndex(table, indexName());
      default -> admin.createIndex(table, index());
    }
  }

  String indexName() {
    return "i" + random.nextInt(2);
  }

  private IndexSchema index() {
    IndexSchema index =
        IndexSchema.on(indexName(), INDEXED)
            .covering(random.nextBoolean() ? List.of(IndexSchema.Column.of("g", "v")) : List.of());
    return random.nextInt(3) == 0 ? index.asLocal() : index;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
