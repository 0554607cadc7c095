package basalt.server.security;

import static basalt.api.access.Action.ADMIN;
import static basalt.api.access.Action.CREATE;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.access.AccessControl;
import basalt.api.access.Action;
import basalt.api.access.Scope;
import basalt.api.admin.Activity;
import basalt.api.admin.Admin;
import basalt.api.admin.BalanceResult;
import basalt.api.admin.ClusterMetrics;
import basalt.api.admin.Namespace;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.ServerMetrics;
import basalt.api.admin.ServerName;
import basalt.api.admin.Snapshot;
import basalt.api.admin.Switch;
import basalt.api.admin.TableStatus;
import basalt.api.admin.TrafficSample;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexSchema;
import basalt.api.replication.Replication;
import basalt.api.schema.CoprocessorSpec;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.SqlOption;
import basalt.api.schema.TableSchema;
import basalt.server.control.Master;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The admin calls of one user. Listings leave out what the user may not see, and a call that names
 * such a thing is denied.
 *
 * @param admins the users whom the settings give all rights
 */
public record GuardedAdmin(Master master, Rights rights, Set<String> admins) implements Admin {
  @Override
  public AccessControl access() {
    return new GuardedAccess(master.access(), rights, admins);
  }

  @Override
  public Replication replication() {
    return new GuardedReplication(master.replication(), rights);
  }

  @Override
  public List<Namespace> namespaces() {
    return master.namespaces().stream()
        .filter(namespace -> rights.seesNamespace(namespace.name()))
        .toList();
  }

  @Override
  public Namespace namespace(String name) {
    Namespace namespace = master.namespace(name);
    if (!rights.seesNamespace(name)) {
      throw rights.deny("see a namespace", "some right in namespace " + name);
    }
    return namespace;
  }

  @Override
  public void createNamespace(Namespace namespace) {
    govern("create namespace " + namespace.name(), () -> master.createNamespace(namespace));
  }

  @Override
  public void modifyNamespace(Namespace namespace) {
    govern("alter namespace " + namespace.name(), () -> master.modifyNamespace(namespace));
  }

  @Override
  public void deleteNamespace(String name) {
    govern("drop namespace " + Bytes.of(name).brief(), () -> master.deleteNamespace(name));
  }

  @Override
  public List<TableStatus> tables() {
    return master.tables().stream()
        .filter(table -> rights.sees(table.name()))
        .map(this::asSeen)
        .toList();
  }

  @Override
  public Optional<TableStatus> findTable(TableName name) {
    Optional<TableStatus> found = master.findTable(name);
    found.ifPresent(table -> rights.requireSees("see a table", name));
    return found.map(this::asSeen);
  }

  /** SQL plans by the schema, so a reader of some columns is shown only the ways that are open. */
  private TableStatus asSeen(TableStatus table) {
    TableSchema schema = table.schema();
    ColumnRules rules = new ColumnRules(rights, schema);
    if (!rules.isSql()
        || rules.readsAll()
        || rights.partsWith(table.name(), Action.READ).isEmpty()) {
      return table;
    }
    List<IndexDefinition> readable =
        IndexDefinition.of(schema).stream()
            .filter(index -> rights.reads(table.name(), index.revealedColumns(schema)))
            .toList();
    return new TableStatus(
        IndexDefinition.replaceAll(schema, readable).with(SqlOption.PARTLY_READABLE, "true"),
        table.enabled());
  }

  /** Returns a schema that is to be stored. Coprocessors run with a node's rights. */
  private TableSchema vetted(TableSchema schema, List<CoprocessorSpec> before) {
    if (!CoprocessorSpec.allOf(schema).equals(before)) {
      rights.require("change the coprocessors of table " + schema.name(), Scope.GLOBAL, ADMIN);
    }
    return new TableSchema(
        schema.name(), schema.families(), schema.options().without(SqlOption.PARTLY_READABLE));
  }

  @Override
  public void createTable(TableSchema schema, List<Bytes> splitKeys) {
    rights.run(
        "create table " + schema.name(),
        Scope.ofNamespace(schema.name().namespace()),
        () -> master.createTable(vetted(schema, List.of()), splitKeys, Optional.of(rights.user())),
        CREATE,
        ADMIN);
  }

  @Override
  public void modifyTable(TableSchema schema) {
    alterTable(schema.name(), old -> schema);
  }

  @Override
  public void alterTable(TableName table, UnaryOperator<TableSchema> change) {
    define(
        "alter",
        table,
        () ->
            master.alterTable(
                table,
                old -> {
                  TableSchema changed = change.apply(old);
                  if (!changed.name().equals(table)) {
                    throw ErrorCode.INVALID_ARGUMENT.exception(
                        "Table %s cannot be renamed.", table);
                  }
                  return vetted(changed, CoprocessorSpec.allOf(old));
                }));
  }

  @Override
  public void addFamily(TableName table, FamilySchema family) {
    define(
        "add family " + family.name().brief() + " to",
        table,
        () -> master.addFamily(table, family));
  }

  @Override
  public void modifyFamily(TableName table, FamilySchema family) {
    Scope scope = Scope.of(table, family.name(), Bytes.EMPTY);
    rights.run("alter " + scope, scope, () -> master.modifyFamily(table, family), CREATE, ADMIN);
  }

  @Override
  public void deleteFamily(TableName table, Bytes family) {
    Scope scope = Scope.of(table, family, Bytes.EMPTY);
    rights.run("delete " + scope, scope, () -> master.deleteFamily(table, family), CREATE, ADMIN);
  }

  @Override
  public void enableTable(TableName table) {
    define("enable", table, () -> master.enableTable(table));
  }

  @Override
  public void disableTable(TableName table) {
    define("disable", table, () -> master.disableTable(table));
  }

  @Override
  public void truncateTable(TableName table, boolean keepSplits) {
    define("truncate", table, () -> master.truncateTable(table, keepSplits));
  }

  @Override
  public void deleteTable(TableName table) {
    define("drop", table, () -> master.deleteTable(table));
  }

  @Override
  public void createIndex(TableName table, IndexSchema index) {
    define(
        "create index " + Bytes.of(index.name()).brief() + " on",
        table,
        () -> master.createIndex(table, index));
  }

  @Override
  public void dropIndex(TableName table, String index) {
    define(
        "drop index " + Bytes.of(index).brief() + " of",
        table,
        () -> master.dropIndex(table, index));
  }

  @Override
  public List<RegionLocation> regions(TableName table) {
    List<RegionLocation> regions = master.regions(table);
    rights.requireSees("find regions", table);
    return regions;
  }

  @Override
  public Optional<RegionLocation> findRegion(Bytes name) {
    Optional<RegionLocation> found = master.findRegion(name);
    found.ifPresent(location -> rights.requireSees("find regions", location.region().table()));
    return found;
  }

  @Override
  public void split(RegionInfo region, Optional<Bytes> row) {
    tend(rights, "split", List.of(region), same -> master.split(region, row), ADMIN);
  }

  @Override
  public void merge(List<RegionInfo> regions) {
    tend(rights, "merge", regions, master::merge, ADMIN);
  }

  @Override
  public void truncateRegion(RegionInfo region) {
    tend(rights, "truncate", List.of(region), same -> master.truncateRegion(region), ADMIN);
  }

  @Override
  public void setAssigned(RegionInfo region, boolean assigned) {
    tend(
        rights,
        assigned ? "assign" : "unassign",
        List.of(region),
        same -> master.setAssigned(region, assigned),
        ADMIN);
  }

  @Override
  public void move(RegionInfo region, Optional<ServerName> destination) {
    tend(rights, "move", List.of(region), same -> master.move(region, destination), ADMIN);
  }

  @Override
  public void flush(List<RegionInfo> regions) {
    tend(rights, "flush", regions, master::flush, CREATE, ADMIN);
  }

  @Override
  public void compact(RegionInfo region, Optional<Bytes> family, boolean major) {
    tend(
        rights,
        "compact",
        List.of(region),
        same -> master.compact(region, family, major),
        CREATE,
        ADMIN);
  }

  @Override
  public BalanceResult balance(boolean dryRun) {
    return rights.perform(
        dryRun ? "plan balancing" : "balance", Scope.GLOBAL, () -> master.balance(dryRun), ADMIN);
  }

  @Override
  public void decommission(List<ServerName> servers, boolean offload) {
    govern("decommission " + servers, () -> master.decommission(servers, offload));
  }

  @Override
  public void recommission(ServerName server, List<RegionInfo> regions) {
    govern("recommission " + server, () -> master.recommission(server, regions));
  }

  @Override
  public List<ServerName> decommissioned() {
    return master.decommissioned();
  }

  @Override
  public List<Snapshot> snapshots() {
    return master.snapshots().stream().filter(this::owns).toList();
  }

  /** Rights on its table do not do: that may be another table by now, with the same name. */
  private boolean owns(Snapshot snapshot) {
    return snapshot.owner().equals(rights.user()) || rights.has(Scope.GLOBAL, ADMIN);
  }

  @Override
  public Snapshot snapshot(String name) {
    Snapshot snapshot = master.snapshot(name);
    if (!owns(snapshot)) {
      throw rights.deny("use snapshot " + name, "being its owner, or ADMIN on " + Scope.GLOBAL);
    }
    return snapshot;
  }

  @Override
  public void takeSnapshot(Snapshot asked) {
    Snapshot owned =
        new Snapshot(
            asked.name(),
            asked.table(),
            asked.kind(),
            asked.createdMillis(),
            asked.ttlSeconds(),
            rights.user());
    rights.run(
        "take snapshot " + asked.name() + " of table " + asked.table(),
        rights.scopeOf(asked.table()),
        () -> master.takeSnapshot(owned),
        ADMIN);
  }

  @Override
  public void cloneSnapshot(String snapshot, TableName table) {
    Scope source = Scope.of(snapshot(snapshot).table());
    String what = "clone snapshot " + snapshot + " to table " + table;
    rights.require(what, Scope.ofNamespace(table.namespace()), CREATE, ADMIN);
    rights.run(
        what,
        source,
        () -> master.cloneSnapshot(snapshot, table, Optional.of(rights.user())),
        ADMIN);
  }

  @Override
  public void restoreSnapshot(String snapshot) {
    Scope table = Scope.of(snapshot(snapshot).table());
    rights.run(
        "restore snapshot " + snapshot, table, () -> master.restoreSnapshot(snapshot), ADMIN);
  }

  @Override
  public void deleteSnapshot(String snapshot) {
    Scope table = Scope.of(snapshot(snapshot).table());
    rights.run("delete snapshot " + snapshot, table, () -> master.deleteSnapshot(snapshot), ADMIN);
  }

  @Override
  public void sweep() {
    govern("sweep files", master::sweep);
  }

  @Override
  public boolean isOn(Switch which) {
    return master.isOn(which);
  }

  @Override
  public boolean setSwitch(Switch which, boolean on) {
    return rights.perform(
        "switch " + which + (on ? " on" : " off"),
        Scope.GLOBAL,
        () -> master.setSwitch(which, on),
        ADMIN);
  }

  @Override
  public ClusterMetrics metrics() {
    ClusterMetrics all = master.metrics();
    return new ClusterMetrics(
        all.clusterId(),
        all.master(),
        all.servers().stream()
            .map(
                server ->
                    new ServerMetrics(
                        server.name(),
                        server.usedHeapBytes(),
                        server.maxHeapBytes(),
                        server.regions().stream()
                            .filter(metrics -> rights.sees(metrics.region().table()))
                            .toList()))
            .toList());
  }

  @Override
  public List<TrafficSample> traffic(Duration period) {
    Map<TableName, Boolean> isShown = new HashMap<>();
    return master.traffic(period).stream()
        .filter(sample -> isShown.computeIfAbsent(sample.region().table(), rights::seesRows))
        .toList();
  }

  /** Tasks and problems are told in free text, which may name any table or key. */
  @Override
  public List<NodeStatus> status() {
    boolean seesAll = rights.has(Scope.GLOBAL, Action.READ, ADMIN);
    return master.status().stream()
        .map(
            node ->
                new NodeStatus(
                    node.name(),
                    node.isMaster(),
                    node.figures(),
                    node.latencies(),
                    node.regions().stream().filter(region -> rights.sees(region.table())).toList(),
                    seesAll ? node.tasks() : List.of(),
                    node.slowRequests().stream()
                        .filter(slow -> seesAll || rights.seesRows(slow.table()))
                        .toList(),
                    seesAll ? node.feeds() : List.of(),
                    asSeen(node.activity(), seesAll),
                    seesAll || node.problems().isEmpty()
                        ? node.problems()
                        : List.of("The node has a problem, which an admin can see.")))
        .toList();
  }

  /** A statement may hold any value, so to read everything is not enough to see those of others. */
  private Activity asSeen(Activity all, boolean seesAll) {
    boolean isAdmin = rights.has(Scope.GLOBAL, ADMIN);
    return new Activity(
        all.rates().stream().filter(rate -> rights.sees(rate.table())).toList(),
        all.closedRegions().stream().filter(region -> rights.sees(region.table())).toList(),
        all.queries().stream().filter(query -> isAdmin || isCaller(query.user())).toList(),
        all.conflicts().stream().filter(conflict -> seesAll || isCaller(conflict.user())).toList(),
        all.streamReaders().stream().filter(reader -> seesAll || isCaller(reader.user())).toList(),
        isAdmin ? all.backups() : List.of());
  }

  private boolean isCaller(String user) {
    return user.equals(rights.user());
  }

  /** No id comes twice, so a query cannot change hands between the check and the call. */
  @Override
  public boolean cancelQuery(long id) {
    return status().stream()
        .flatMap(node -> node.activity().queries().stream())
        .filter(query -> query.id() == id)
        .findAny()
        .map(
            query ->
                isCaller(query.user())
                    ? master.cancelQuery(id)
                    : rights.perform(
                        "cancel a query of user '" + query.user() + "'",
                        Scope.GLOBAL,
                        () -> master.cancelQuery(id),
                        ADMIN))
        .orElse(false);
  }

  @Override
  public List<Bytes> cutPoints(RegionInfo region, int parts) {
    rights.require("sample keys", rights.scopeOf(region.table()), Action.READ, ADMIN);
    return master.cutPoints(region, parts);
  }

  @Override
  public RegionMetrics regionMetrics(RegionInfo region) {
    rights.requireSees("see a region", region.table());
    return master.regionMetrics(region);
  }

  private void govern(String what, Runnable action) {
    rights.run(what, Scope.GLOBAL, action, ADMIN);
  }

  private void define(String verb, TableName table, Runnable action) {
    rights.run(verb + " table " + table, Scope.of(table), action, CREATE, ADMIN);
  }

  /** Acts on regions. It tells of them by id, since their names hold keys. */
  static void tend(
      Rights rights,
      String verb,
      List<RegionInfo> regions,
      Consumer<List<RegionInfo>> action,
      Action... anyOf) {
    List<TableName> tables = regions.stream().map(RegionInfo::table).distinct().toList();
    if (tables.isEmpty()) {
      action.accept(regions);
      return;
    }
    String what =
        "%s regions %s of %s"
            .formatted(
                verb,
                regions.stream().map(RegionInfo::id).toList(),
                tables.stream().map(table -> "table " + table).collect(Collectors.joining(", ")));
    tables.forEach(table -> rights.require(what, rights.scopeOf(table), anyOf));
    rights.run(what, rights.scopeOf(tables.get(0)), () -> action.accept(regions), anyOf);
  }
}
