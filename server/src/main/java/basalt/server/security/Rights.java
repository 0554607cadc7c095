package basalt.server.security;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.access.Action;
import basalt.api.access.Grant;
import basalt.api.access.Policy;
import basalt.api.access.Scope;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexSchema;
import basalt.api.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The one check: what a user may do under the policy that this node has now. Each denial goes to
 * the audit log. Safe for many threads, and never blocks.
 */
public final class Rights {
  private final String user;
  private final boolean isUnlimited;
  private final Supplier<Policy> policy;
  private final Function<TableName, Optional<TableSchema>> schemas;
  private final AuditLog audit;
  private volatile Held held = Held.of(Policy.EMPTY, "");

  /** The user's share of a policy. */
  private record Held(Policy source, List<Grant> aboveTables, Map<Scope, List<Grant>> byTable) {
    static Held of(Policy policy, String user) {
      List<Grant> grants = policy.grantsOf(user);
      return new Held(
          policy,
          grants.stream().filter(grant -> grant.scope().table().isEmpty()).toList(),
          grants.stream()
              .filter(grant -> !grant.scope().table().isEmpty())
              .collect(Collectors.groupingBy(grant -> tableOf(grant.scope()))));
    }

    private static Scope tableOf(Scope scope) {
      return scope.family().isEmpty()
          ? scope
          : new Scope(scope.namespace(), scope.table(), Bytes.EMPTY, Bytes.EMPTY);
    }

    List<Grant> onTableOf(Scope scope) {
      return byTable.getOrDefault(tableOf(scope), List.of());
    }
  }

  /**
   * Takes the user, and where to look things up.
   *
   * @param isUnlimited whether the settings name the user as an admin
   * @param schemas finds those tables that this node knows
   */
  public Rights(
      String user,
      boolean isUnlimited,
      Supplier<Policy> policy,
      Function<TableName, Optional<TableSchema>> schemas,
      AuditLog audit) {
    this.user = user;
    this.isUnlimited = isUnlimited;
    this.policy = policy;
    this.schemas = schemas;
    this.audit = audit;
  }

  String user() {
    return user;
  }

  @SuppressWarnings("ReferenceEquality") // A node keeps one object for as long as the policy holds.
  private Held held() {
    Policy current = policy.get();
    Held known = held;
    if (known.source() != current) {
      known = Held.of(current, user);
      held = known;
    }
    return known;
  }

  /** Whether the user has one of the rights on the whole scope. */
  boolean has(Scope scope, Action... anyOf) {
    if (isUnlimited) {
      return true;
    }
    Held current = held();
    return anyGives(current.aboveTables(), scope, anyOf)
        || anyGives(current.onTableOf(scope), scope, anyOf);
  }

  private static boolean anyGives(List<Grant> grants, Scope scope, Action... anyOf) {
    for (Grant grant : grants) {
      for (Action action : anyOf) {
        if (grant.actions().contains(action) && grant.scope().covers(scope)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Returns the parts of a table on which grants of their own give the right. */
  List<Scope> partsWith(TableName table, Action action) {
    return held().onTableOf(Scope.of(table)).stream()
        .filter(grant -> grant.actions().contains(action))
        .map(Grant::scope)
        .toList();
  }

  /** Refuses unless the user {@link #has} one of the rights. */
  void require(String what, Scope scope, Action... anyOf) {
    if (!has(scope, anyOf)) {
      throw deny(
          what,
          Stream.of(anyOf).map(Action::name).collect(Collectors.joining(" or ")) + " on " + scope);
    }
  }

  /** The node reads the files of a replicated bulk load as itself, so it asks what HBase does. */
  public void requireMayShipFiles() {
    require("replicate a bulk load", Scope.GLOBAL, Action.WRITE);
  }

  /** Records a denial, and returns it. */
  public BasaltException deny(String what, String need) {
    String reason = "It takes " + need + ".";
    audit.noteSoon(user, what, AuditLog.Outcome.DENIED, reason);
    return ErrorCode.ACCESS_DENIED.exception(
        "Insufficient permissions for user '%s' to %s. %s", user, what, reason);
  }

  /** Returns the scope whose rights govern a table. That of an index follows the indexed one. */
  Scope scopeOf(TableName table) {
    return IndexDefinition.isIndexTable(table)
        ? schemas
            .apply(table)
            .map(entries -> Scope.of(IndexDefinition.indexedTable(entries)))
            .orElse(Scope.GLOBAL)
        : Scope.of(table);
  }

  /** Whether the user may know a table's schema and the keys at which its regions meet. */
  boolean sees(TableName table) {
    if (isUnlimited || table.equals(TableName.META)) {
      return true;
    }
    if (IndexDefinition.isIndexTable(table)) {
      return seesRows(table);
    }
    return has(Scope.of(table), Action.values()) || !held().onTableOf(Scope.of(table)).isEmpty();
  }

  void requireSees(String what, TableName table) {
    if (!sees(table)) {
      throw deny(
          what,
          IndexDefinition.isIndexTable(table)
              ? "READ on all columns of the index"
              : "some right on table " + table);
    }
  }

  /** Whether the user may know any key of a table. Those of an index hold the indexed values. */
  boolean seesRows(TableName table) {
    return has(scopeOf(table), Action.READ, Action.ADMIN)
        || (IndexDefinition.isIndexTable(table)
            && schemas
                .apply(table)
                .filter(
                    entries ->
                        reads(
                            IndexDefinition.indexedTable(entries),
                            IndexDefinition.indexedColumns(entries)))
                .isPresent());
  }

  boolean reads(TableName table, List<IndexSchema.Column> columns) {
    return columns.stream()
        .allMatch(column -> has(Scope.of(table, column.family(), column.qualifier()), Action.READ));
  }

  boolean seesNamespace(String namespace) {
    Scope scope = Scope.ofNamespace(namespace);
    return namespace.equals(TableName.DEFAULT_NAMESPACE)
        || namespace.equals(TableName.SYSTEM_NAMESPACE)
        || has(scope, Action.values())
        || held().byTable().keySet().stream().anyMatch(scope::covers);
  }

  /** Checks an admin's action, runs it, and records how it ended. This one may block. */
  <T> T perform(String what, Scope scope, Supplier<T> action, Action... anyOf) {
    require(what, scope, anyOf);
    try {
      T result = action.get();
      audit.note(user, what, AuditLog.Outcome.DONE, "");
      return result;
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.NOT_MASTER && e.code() != ErrorCode.ACCESS_DENIED) {
        audit.note(user, what, AuditLog.Outcome.FAILED, e.getMessage());
      }
      throw e;
    }
  }

  void run(String what, Scope scope, Runnable action, Action... anyOf) {
    perform(
        what,
        scope,
        () -> {
          action.run();
          return true;
        },
        anyOf);
  }
}
