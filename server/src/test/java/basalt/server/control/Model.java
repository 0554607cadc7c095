package basalt.server.control;

import basalt.api.TableName;
import basalt.api.admin.Snapshot;
import basalt.api.admin.TableStatus;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** What a user can see of a database: plain maps that a test changes by hand. */
record Model(SortedMap<String, Table> tables, SortedMap<String, Table> snapshots) {
  /** A table, or what a snapshot holds of the named one. Cells are keyed {@code row/family}. */
  record Table(
      String name,
      boolean enabled,
      SortedSet<String> families,
      SortedSet<String> splits,
      SortedMap<String, String> cells) {
    Table copy(String newName, boolean isEnabled) {
      return new Table(
          newName, isEnabled, new TreeSet<>(families), new TreeSet<>(splits), new TreeMap<>(cells));
    }
  }

  static Model empty() {
    return new Model(new TreeMap<>(), new TreeMap<>());
  }

  Model copy() {
    Model copy = empty();
    tables.forEach((name, table) -> copy.tables.put(name, table.copy(name, table.enabled())));
    copy.snapshots.putAll(snapshots);
    return copy;
  }

  /** Reads everything, by enabling each disabled table for a moment and cloning each snapshot. */
  static Model observe(TestNode node) {
    Model seen = empty();
    for (TableStatus status : node.admin.tables()) {
      if (!status.name().equals(TableName.META)) {
        seen.tables.put(status.name().toString(), observe(node, status.name()));
      }
    }
    TableName probe = TableName.of("probe");
    for (Snapshot snapshot : node.admin.snapshots()) {
      node.admin.cloneSnapshot(snapshot.name(), probe);
      seen.snapshots.put(
          snapshot.name(), observe(node, probe).copy(snapshot.table().toString(), false));
      node.admin.disableTable(probe);
      node.admin.deleteTable(probe);
    }
    return seen;
  }

  private static Table observe(TestNode node, TableName name) {
    TableStatus status = node.admin.table(name);
    if (!status.enabled()) {
      node.admin.enableTable(name);
    }
    SortedSet<String> families = new TreeSet<>();
    status.schema().families().forEach(family -> families.add(family.name().toText()));
    SortedSet<String> splits = new TreeSet<>();
    node.regions(name).stream()
        .skip(1)
        .forEach(region -> splits.add(region.range().start().toText()));
    Table table = new Table(name.toString(), status.enabled(), families, splits, node.cells(name));
    if (!status.enabled()) {
      node.admin.disableTable(name);
    }
    return table;
  }
}
