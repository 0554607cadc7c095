package basalt.master;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.Snapshot;
import basalt.api.admin.Switch;
import basalt.api.changes.Inheritance;
import basalt.api.schema.TableSchema;
import java.util.Map;

/** The transitions that take, use and delete snapshots. */
public final class SnapshotChanges {
  /** An expired snapshot stays this long, so that a restore that just missed it is told why. */
  private static final long LINGER_MILLIS = 60_000;

  private SnapshotChanges() {}

  public static CatalogChange take(Catalog catalog, Snapshot request, long nowMillis) {
    if (catalog.snapshots().containsKey(request.name())) {
      throw ErrorCode.SNAPSHOT_EXISTS.exception("Snapshot %s exists already.", request.name());
    }
    TableEntry table = catalog.tables().get(request.table());
    if (table == null || Catalog.isInternal(request.table())) {
      throw ErrorCode.SNAPSHOT_FAILED.exception(
          "Snapshot %s cannot be taken: there is no user table %s.",
          request.name(), request.table());
    }
    Snapshot.Kind kind = Snapshot.Kind.DISABLED;
    if (table.enabled()) {
      // Files that were flushed at different times could hold half a transaction.
      kind =
          request.kind() == Snapshot.Kind.SKIPFLUSH && catalog.snapshotBound() == 0
              ? request.kind()
              : Snapshot.Kind.FLUSH;
    }
    Snapshot taken =
        new Snapshot(
            request.name(),
            request.table(),
            kind,
            request.createdMillis() > 0 ? request.createdMillis() : nowMillis,
            Math.max(0, request.ttlSeconds()),
            request.owner());
    Edit edit = new Edit(catalog);
    return edit.put(new SnapshotEntry(taken, copy(edit, table.layout(), table.name())))
        .doneFrom(table.regions(), kind != Snapshot.Kind.SKIPFLUSH, Inheritance.ROWS);
  }

  public static CatalogChange cloneTo(
      Catalog catalog, String snapshot, TableName table, long nowMillis) {
    SnapshotEntry entry = unexpired(catalog, snapshot, nowMillis);
    TableChanges.requireAbsent(catalog, table);
    return tableFrom(catalog, entry, table, true, nowMillis);
  }

  public static CatalogChange restore(Catalog catalog, String snapshot, long nowMillis) {
    SnapshotEntry entry = unexpired(catalog, snapshot, nowMillis);
    TableName table = catalog.table(entry.snapshot().table()).requireDisabled().name();
    return tableFrom(catalog, entry, table, false, nowMillis);
  }

  public static CatalogChange delete(Catalog catalog, String snapshot) {
    entry(catalog, snapshot);
    return new Edit(catalog).removeSnapshot(snapshot).done();
  }

  /**
   * Makes an empty snapshot of the source's shape, to take its files in; unless that or the source
   * is here.
   */
  public static CatalogChange beginImport(
      Catalog catalog, SnapshotEntry source, String placeholder) {
    Edit edit = new Edit(catalog);
    if (!holds(catalog, source.snapshot()) && !catalog.snapshots().containsKey(placeholder)) {
      TableSchema schema = source.layout().schema();
      SchemaRules.check(schema);
      if (!source.layout().isComplete()) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "The regions of snapshot %s do not cover its table.", source.snapshot().name());
      }
      edit.put(
          new SnapshotEntry(
              imported(source.snapshot(), placeholder),
              new TableShape(
                  schema,
                  edit.familyIds(schema, Map.of()),
                  edit.newRegionsLike(schema.name(), source.layout().regions()))));
    }
    return edit.done();
  }

  /** Gives the placeholder, which has its files by now, the snapshot's own name. */
  public static CatalogChange finishImport(Catalog catalog, Snapshot source, String placeholder) {
    Edit edit = new Edit(catalog);
    if (!holds(catalog, source)) {
      edit.put(
          new SnapshotEntry(imported(source, source.name()), entry(catalog, placeholder).layout()));
    }
    return edit.removeSnapshot(placeholder).done();
  }

  /** It has no TTL, which would often have passed already. */
  private static Snapshot imported(Snapshot source, String name) {
    return new Snapshot(
        name, source.table(), source.kind(), source.createdMillis(), 0, source.owner());
  }

  private static boolean holds(Catalog catalog, Snapshot source) {
    SnapshotEntry present = catalog.snapshots().get(source.name());
    if (present != null
        && !imported(present.snapshot(), source.name()).equals(imported(source, source.name()))) {
      throw ErrorCode.SNAPSHOT_EXISTS.exception(
          "Another snapshot is named %s. Delete it first.", source.name());
    }
    return present != null;
  }

  /** Deletes the snapshots whose TTL has passed, unless that is switched off. */
  public static CatalogChange expire(Catalog catalog, long nowMillis) {
    Edit edit = new Edit(catalog);
    if (catalog.isOn(Switch.SNAPSHOT_CLEANUP)) {
      catalog.snapshots().values().stream()
          .map(SnapshotEntry::snapshot)
          .filter(snapshot -> snapshot.isExpired(nowMillis - LINGER_MILLIS))
          .forEach(snapshot -> edit.removeSnapshot(snapshot.name()));
    }
    return edit.done();
  }

  private static CatalogChange tableFrom(
      Catalog catalog, SnapshotEntry entry, TableName table, boolean enabled, long nowMillis) {
    Edit edit = new Edit(catalog);
    // A snapshot is not of one moment in all its regions, so no entries could be right for it.
    TableEntry copy = new TableEntry(copy(edit, entry.layout(), table), enabled);
    TableEntry streamed = copy.withSchema(StreamChanges.renewed(edit, copy.schema(), nowMillis));
    return edit.put(IndexChanges.rebuilding(edit, streamed, index -> true))
        .doneFrom(entry.layout().regions(), false, Inheritance.ROWS);
  }

  private static TableShape copy(Edit edit, TableShape layout, TableName table) {
    TableSchema schema = layout.schema();
    return new TableShape(
        new TableSchema(table, schema.families(), schema.options()),
        layout.familyIds(),
        edit.newRegionsLike(table, layout.regions()));
  }

  private static SnapshotEntry unexpired(Catalog catalog, String name, long nowMillis) {
    SnapshotEntry entry = entry(catalog, name);
    if (entry.snapshot().isExpired(nowMillis)) {
      throw ErrorCode.SNAPSHOT_EXPIRED.exception(
          "Snapshot %s has passed its TTL of %d seconds.", name, entry.snapshot().ttlSeconds());
    }
    return entry;
  }

  public static SnapshotEntry entry(Catalog catalog, String name) {
    SnapshotEntry entry = catalog.snapshots().get(name);
    if (entry == null) {
      throw ErrorCode.SNAPSHOT_NOT_FOUND.exception(
          "Snapshot %s does not exist.", Bytes.of(name).brief());
    }
    return entry;
  }
}
