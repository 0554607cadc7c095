package basalt.transfer.backup;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Change;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.WriteBuffer;
import basalt.api.admin.Admin;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.Snapshot;
import basalt.api.admin.TableStatus;
import basalt.api.index.IndexDefinition;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.SqlOption;
import basalt.api.schema.TableSchema;
import basalt.runtime.Randomness;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The table in which a restore works. It has no indexes, coprocessors or peers, so that changes are
 * stored just as they were. The wanted table appears only when all is there, as a clone of it.
 */
final class StagingTable implements AutoCloseable {
  private static final String PREFIX = "restoring-";
  private static final Pattern NAME = Pattern.compile(PREFIX + "[-0-9a-f]{36}-[0-9a-f]{1,16}");

  private final Admin admin;
  private final TableName name;
  private final WriteBuffer writes;
  private final Function<Bytes, FamilySchema> laterFamilies;
  private TableSchema wanted;

  /**
   * Removes what earlier restores to the same target have left.
   *
   * @param laterFamilies gives a family that was added after the schema was seen
   */
  StagingTable(
      Database database,
      TableName target,
      TableSchema wanted,
      Function<Bytes, FamilySchema> laterFamilies) {

    this.wanted = wanted;
    this.laterFamilies = laterFamilies;
    admin = database.admin();
    String prefix = PREFIX + UUID.nameUUIDFromBytes(Bytes.of(target.toString()).array()) + "-";
    admin.tables().stream()
        .map(TableStatus::name)
        .filter(table -> table.toString().startsWith(prefix))
        .forEach(this::remove);
    admin.snapshots().stream()
        .map(Snapshot::name)
        .filter(snapshot -> snapshot.startsWith(prefix))
        .forEach(admin::deleteSnapshot);
    // If two restores run at once, one then fails, and neither writes into the other's table.
    name = TableName.of(prefix + Long.toHexString(Randomness.SYSTEM.uniqueLong()));
    writes = database.table(name).buffer();
  }

  static boolean isOne(TableName table) {
    return NAME.matcher(table.toString()).matches();
  }

  void cloneFrom(String snapshot) {
    admin.cloneSnapshot(snapshot, name);
    TableSchema cloned = admin.table(name).schema();
    cloned.families().forEach(family -> want(family.name()));
    TableSchema bare =
        new TableSchema(
                name,
                wanted.families().stream().map(StagingTable::unreplicated).toList(),
                Options.NONE)
            .with("SALT_BUCKETS", Integer.toString(cloned.saltBuckets()))
            .with("hbase.server.keyvalue.maxsize", "0");
    admin.modifyTable(
        cloned
            .options()
            .text(SqlOption.NAME)
            .map(sql -> SqlOption.remove(bare.with(SqlOption.NAME, sql)))
            .orElse(bare));
    admin.indexes(name).forEach(index -> admin.dropIndex(name, index.schema().name()));
  }

  private static FamilySchema unreplicated(FamilySchema family) {
    return family.with(FamilySchema.REPLICATION_SCOPE, "0");
  }

  /** Returns the family, if the schema did not have it. */
  private Optional<FamilySchema> want(Bytes family) {
    if (wanted.family(family).isPresent()) {
      return Optional.empty();
    }
    wanted = wanted.withFamily(laterFamilies.apply(family));
    return wanted.family(family);
  }

  void replay(Change change) {
    if (change instanceof Change.OfRow row) {
      Bytes checked = null;
      for (Cell cell : row.cells()) {
        if (!cell.family().equals(checked)) {
          checked = cell.family();
          want(checked).ifPresent(family -> admin.addFamily(name, unreplicated(family)));
        }
      }
      writes.add(row.origin().carrying(row.cells()));
    } else if (change instanceof Change.Truncation rows) {
      writes.flush();
      truncate(rows);
    }
  }

  /** Drops whole regions, since delete markers would also hide later puts of old timestamps. */
  private void truncate(Change.Truncation rows) {
    KeyRange left = rows.range();
    while (true) {
      Bytes start = left.start();
      RegionInfo region =
          admin.regions(name).stream()
              .map(RegionLocation::region)
              .filter(one -> one.bucket().equals(rows.bucket()) && one.range().contains(start))
              .findFirst()
              .orElseThrow(
                  () ->
                      ErrorCode.DAMAGED.exception(
                          "The backup has a truncation that fits no region: %s.", rows));
      KeyRange common = region.range().intersect(left);
      try {
        if (!common.equals(region.range())) {
          admin.split(
              region, Optional.of(start.equals(region.range().start()) ? common.end() : start));
          continue;
        }
        admin.truncateRegion(region);
      } catch (BasaltException e) {
        // It may have split by itself.
        if (e.code() == ErrorCode.REGION_NOT_FOUND) {
          continue;
        }
        throw e;
      }
      if (common.end().equals(left.end())) {
        return;
      }
      left = new KeyRange(common.end(), left.end());
    }
  }

  /** Gives it the wanted schema, and returns a snapshot of it, which lasts until it is closed. */
  String finish() {
    writes.flush();
    admin.disableTable(name);
    admin.modifyTable(new TableSchema(name, wanted.families(), wanted.options()));
    IndexDefinition.of(wanted).forEach(index -> admin.createIndex(name, index.schema()));
    admin.takeSnapshot(Snapshot.of(name.toString(), name));

    return name.toString();
  }

  private void remove(TableName table) {
    admin
        .findTable(table)
        .ifPresent(
            status -> {
              if (status.enabled()) {
                admin.disableTable(table);
              }
              admin.deleteTable(table);
            });
  }

  @Override
  public void close() {
    try {
      writes.close();
    } finally {
      remove(name);
      BackupRun.discard(admin, name.toString());
    }
  }
}
