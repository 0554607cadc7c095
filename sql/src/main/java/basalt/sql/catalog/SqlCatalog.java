package basalt.sql.catalog;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.Namespace;
import basalt.api.admin.TableStatus;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.runtime.NodeRuntime;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds tables and views in the database's catalog. Safe for many threads.
 *
 * <p>On a cluster, asking the master at every statement would be slow, so an answer holds for a
 * short lease. A change waits that out before it returns.
 */
public final class SqlCatalog {
  private static final long LEASE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** For all the SQL of a program that is not a node. */
  public static final NodeRuntime PROGRAM_RUNTIME = NodeRuntime.system();

  private record Lease(TableSchema schema, long askedNanos) {}

  private final Admin admin;
  private final boolean leases;
  private final NodeRuntime runtime;
  private final Map<TableName, Lease> leased;
  private final String tenant;

  /** For a program that is not a node. */
  public SqlCatalog(Admin admin) {
    this(admin, false, PROGRAM_RUNTIME);
  }

  public SqlCatalog(Admin admin, boolean leases, NodeRuntime runtime) {
    this(admin, leases, runtime, new ConcurrentHashMap<>(), "");
  }

  private SqlCatalog(
      Admin admin,
      boolean leases,
      NodeRuntime runtime,
      Map<TableName, Lease> leased,
      String tenant) {
    this.runtime = runtime;
    this.admin = admin;
    this.leases = leases;
    this.leased = leased;
    this.tenant = tenant;
  }

  /** Returns the catalog as a tenant sees it, where the empty string is none. */
  public SqlCatalog of(String other) {
    return other.equals(tenant) ? this : new SqlCatalog(admin, leases, runtime, leased, other);
  }

  public String tenant() {
    return tenant;
  }

  /** Returns where statements take the time and random numbers from. */
  public NodeRuntime runtime() {
    return runtime;
  }

  public Admin admin() {
    return admin;
  }

  public Optional<Namespace> findSchema(String schema) {
    return admin.namespaces().stream()
        .filter(namespace -> namespace.name().equals(Names.namespace(schema)))
        .findFirst();
  }

  public Namespace requireSchema(String schema) {
    return findSchema(schema)
        .orElseThrow(
            () ->
                SqlError.SCHEMA.exception(
                    "There is no schema %s.%s",
                    schema,
                    Names.hint(schema, admin.namespaces().stream().map(Namespace::name).toList())));
  }

  /** Creates a namespace, and returns false if it was there. */
  public boolean ensureSchema(String namespace) {
    if (findSchema(namespace).isPresent()) {
      return false;
    }
    try {
      admin.createNamespace(Namespace.of(namespace));
      return true;
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.NAMESPACE_EXISTS) {
        throw e;
      }
      return false;
    }
  }

  /** Creates one of SQL's own tables, unless it is there. */
  public void ensureTable(TableName name, String family) {
    if (admin.findTable(name).isEmpty()) {
      ensureSchema(name.namespace());
      try {
        admin.createTable(TableSchema.of(name.toString(), FamilySchema.of(family)), List.of());
      } catch (BasaltException e) {
        if (e.code() != ErrorCode.TABLE_EXISTS) {
          throw e;
        }
      }
    }
  }

  /** A tenant's own view comes before any other relation of its name. */
  public Optional<Relation> find(TableName name) {
    Optional<Relation> table =
        tenant.isEmpty()
            ? admin.findTable(name).flatMap(status -> relation(name, status.schema()))
            : Optional.empty();
    return table.or(
        () ->
            admin.tables().stream()
                .flatMap(status -> relation(name, status.schema()).stream())
                .max(Comparator.comparing(Relation::owner)));
  }

  public Relation get(TableName name) {
    return find(name).orElseThrow(() -> missing(name));
  }

  public SqlFailure missing(TableName name) {
    if (admin.findTable(name).isPresent()) {
      return SqlError.NO_TABLE.exception(
          "Table %s has no SQL columns. Give it some with CREATE VIEW.", Names.print(name));
    }
    List<String> known =
        Stream.concat(
                all().stream().map(Relation::name), admin.tables().stream().map(TableStatus::name))
            .map(Names::print)
            .toList();
    return SqlError.NO_TABLE.exception(
        "There is no table %s.%s", Names.print(name), Names.hint(Names.print(name), known));
  }

  /** Returns all tables and views that can be named. */
  public List<Relation> all() {
    return all(view -> view.isSeenBy(tenant));
  }

  /**
   * Returns those, and for a connection of no tenant also every tenant's views, as it sees them.
   */
  public List<Relation> allListed() {
    return all(view -> tenant.isEmpty() || view.isSeenBy(tenant));
  }

  private List<Relation> all(Predicate<ViewDef> wanted) {
    List<Relation> all = new ArrayList<>();
    for (TableStatus status : admin.tables()) {
      relation(status.name(), status.schema())
          .ifPresent(
              table -> {
                all.add(table);
                table.table().views().stream()
                    .filter(wanted)
                    .forEach(
                        view ->
                            Relation.of(
                                    view.name(),
                                    table.schema(),
                                    table.table(),
                                    tenant.isEmpty() ? view.tenant() : tenant)
                                .ifPresent(all::add));
              });
    }
    return all;
  }

  private Optional<Relation> relation(TableName name, TableSchema schema) {
    return definition(schema).flatMap(table -> Relation.of(name, schema, table, tenant));
  }

  /** One table's garbled option must not take SQL from all the others. */
  static Optional<TableDef> definition(TableSchema schema) {
    try {
      return TableDef.of(schema);
    } catch (SqlFailure e) {
      return Optional.empty();
    }
  }

  /** Returns the table's schema, which may be as old as a lease. */
  public Optional<TableSchema> current(TableName table) {
    if (!leases) {
      return admin.findTable(table).map(TableStatus::schema);
    }
    long now = runtime.clock().nanos();
    Lease lease = leased.get(table);
    if (lease != null && holds(lease.askedNanos())) {
      return Optional.of(lease.schema());
    }
    Optional<TableSchema> schema = admin.findTable(table).map(TableStatus::schema);
    leased.values().removeIf(other -> !holds(other.askedNanos()));
    schema.ifPresent(found -> leased.put(table, new Lease(found, now)));
    return schema;
  }

  public boolean isCurrent(TableSchema schema) {
    return current(schema.name()).filter(schema::equals).isPresent();
  }

  /** Refuses a table that has been dropped since, even if another has taken its name. */
  public void requireSameTable(Relation relation) {
    if (!isCurrent(relation.schema())
        && admin
            .findTable(relation.stored())
            .flatMap(status -> definition(status.schema()))
            .filter(table -> table.id() == relation.table().id())
            .isEmpty()) {
      throw SqlError.NO_TABLE.exception(
          "Table %s was dropped before the commit, so nothing was written.",
          Names.print(relation.stored()));
    }
  }

  /** Whether what was true when the database was asked at this time may still be relied on. */
  public boolean holds(long askedNanos) {
    return leases && runtime.clock().nanos() - askedNanos < LEASE_NANOS;
  }

  /** Returns once no node relies on what was true before the call. */
  public void awaitLeases() {
    long end = runtime.clock().nanos() + LEASE_NANOS;
    if (leases || admin.metrics().servers().size() > 1) {
      for (long left = LEASE_NANOS; left > 0; left = end - runtime.clock().nanos()) {
        runtime.clock().pause(left);
      }
    }
  }
}
