package basalt.transfer.backup;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.access.Policy;
import basalt.api.access.PolicyChange;
import basalt.api.access.Scope;
import basalt.api.admin.Admin;
import basalt.api.admin.Namespace;
import basalt.api.admin.Snapshot;
import basalt.api.admin.TableStatus;
import basalt.api.index.IndexStatus;
import basalt.runtime.Clock;
import basalt.storage.bulk.Definitions;
import basalt.storage.io.Disk;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Makes tables, or a whole database, as they were at a moment that a folder covers. */
public final class Restore {
  private static final String REPLAYED = "changes replayed";

  private final Database database;
  private final Admin admin;
  private final BackupFolder snapshots;
  private final Progress progress;
  private final boolean replaces;
  private final Counts counts = new Counts().add("tables", 0).add(REPLAYED, 0);

  /** Only if it {@code replaces} does it touch a table that exists. */
  public Restore(Database database, Disk disk, boolean replaces, Progress progress) {
    this.database = database;
    this.replaces = replaces;
    this.progress = progress;
    admin = database.admin();
    snapshots = new BackupFolder(disk, progress);
  }

  /** Restores one table, under its own name or another. A replaced one keeps its grants. */
  public Counts table(
      Timeline timeline, String name, OptionalLong millis, Optional<TableName> other)
      throws IOException {
    TableName source = timeline.table(name);
    Moment moment = timeline.momentOf(source, millis);
    TableName target = other.orElse(source);
    requireAbsent(List.of(target), "Give another name with --table, or add --replace.");
    moment
        .doubt(
            "The schema of table " + source, all -> all.find(source).map(Definitions.Entry::schema))
        .ifPresent(progress::note);
    Policy present = replaces ? policyOf(target) : Policy.EMPTY;
    restore(moment, moment.definitions.find(source).orElseThrow(), target);
    apply(present);
    awaitIndexes(target);
    return counts;
  }

  /** Restores all that the folder has. Whatever else the database has stays. */
  public Counts database(Timeline timeline, OptionalLong millis) throws IOException {
    Moment moment = timeline.momentOfAll(millis);
    Definitions wanted = moment.definitions;
    requireAbsent(
        wanted.tables().stream().map(Definitions.Entry::name).toList(),
        "Restore into an empty database, or add --replace.");
    moment.doubt("The definitions", all -> all).ifPresent(progress::note);
    for (Definitions.Entry table : wanted.tables()) {
      restore(moment, table, table.name());
    }
    for (Definitions.Entry table : wanted.tables()) {
      awaitIndexes(table.name());
      if (!table.isEnabled()) {
        admin.disableTable(table.name());
      }
    }
    // Limits come last, so that they do not hinder the restore.
    for (Namespace namespace : wanted.namespaces()) {
      admin.ensureNamespace(namespace.name());
      Namespace present = admin.namespace(namespace.name());
      if (!present.equals(namespace) && (replaces || present.configuration().isEmpty())) {
        admin.modifyNamespace(namespace);
      }
    }
    apply(wanted.policy());
    return counts;
  }

  private void requireAbsent(List<TableName> targets, String remedy) {
    Optional<TableName> taken =
        targets.stream()
            .filter(table -> !replaces && admin.findTable(table).isPresent())
            .findFirst();
    if (taken.isPresent()) {
      throw ErrorCode.TABLE_EXISTS.exception(
          "Table %s exists, and nothing was restored. %s", taken.get(), remedy);
    }
  }

  private void restore(Moment moment, Definitions.Entry table, TableName target)
      throws IOException {
    Chain chain = moment.chainOf(table.name());
    Chain.Base base = chain.baseFor(moment.millis).orElseThrow();
    try (StagingTable staging =
        new StagingTable(
            database, target, table.schema(), family -> moment.laterFamily(table.name(), family))) {
      counts.addAll(snapshots.restore(database, snapshots.expectedImage(base.snapshot())));
      try {
        staging.cloneFrom(base.snapshot());
      } finally {
        BackupRun.discard(admin, base.snapshot());
      }
      moment.replay(
          chain,
          base,
          change -> {
            staging.replay(change);
            progress.count(counts.add(REPLAYED, 1).get(REPLAYED), REPLAYED);
          });
      String snapshot = staging.finish();
      admin.ensureNamespace(target.namespace());
      if (replaces) {
        admin.findTable(target).ifPresent(this::setAside);
      }
      admin.cloneSnapshot(snapshot, target);
    }
    counts.add("tables", 1);
    progress.note(
        "Restored table %s as of %s.".formatted(target, Instant.ofEpochMilli(moment.millis)));
  }

  /** The restore may be the mistake, so the table that it replaces is kept as a snapshot. */
  private void setAside(TableStatus table) {
    String snapshot =
        "replaced-%d-%.200s"
            .formatted(Clock.SYSTEM.millis(), table.name().toString().replace(':', '.'));
    if (table.enabled()) {
      admin.disableTable(table.name());
    }
    admin.takeSnapshot(Snapshot.of(snapshot, table.name()));
    admin.deleteTable(table.name());
    progress.note(
        "What table %s had until now is in the snapshot %s.".formatted(table.name(), snapshot));
  }

  private void awaitIndexes(TableName table) {
    for (IndexStatus index : admin.indexes(table)) {
      try {
        admin.awaitIndex(table, index.schema().name());
      } catch (BasaltException e) {
        // A row that keeps it from being built did so in the source too.
        if (e.code() != ErrorCode.CONSTRAINT_VIOLATED) {
          throw e;
        }
        progress.note(e.getMessage());
      }
    }
  }

  /** Returns the grants and quotas that would go with the table. */
  private Policy policyOf(TableName table) {
    Policy all = Sighting.of(database, Set.of()).definitions().policy();
    Scope scope = Scope.of(table);
    return Policy.EMPTY
        .withGrants(all.grants().stream().filter(grant -> scope.covers(grant.scope())).toList())
        .withQuotas(all.quotas().stream().filter(quota -> scope.covers(quota.scope())).toList());
  }

  /** A server without authentication takes no grants, and that must not fail all the rest. */
  private void apply(Policy policy) {
    List<PolicyChange> changes = new ArrayList<>();
    policy
        .accounts()
        .forEach(
            account -> changes.add(new PolicyChange.SetGroups(account.name(), account.groups())));
    policy.grants().forEach(grant -> changes.add(new PolicyChange.Give(grant, true)));
    policy.quotas().forEach(quota -> changes.add(new PolicyChange.Limit(quota)));
    for (PolicyChange change : changes) {
      try {
        admin.access().change(change);
      } catch (BasaltException e) {
        if (e.code() != ErrorCode.UNSUPPORTED && e.code() != ErrorCode.FAMILY_NOT_FOUND) {
          throw e;
        }
        progress.note("Could not " + change + ". " + e.getMessage());
        counts.add("grants and groups left out", 1);
      }
    }
  }
}
