package basalt.transfer.backup;

import basalt.api.Database;
import basalt.api.TableName;
import basalt.api.access.Policy;
import basalt.api.access.Scope;
import basalt.api.admin.Namespace;
import basalt.storage.bulk.Definitions;
import basalt.storage.bulk.SnapshotImage;
import basalt.storage.io.Decoder;
import basalt.transfer.MasterEndpoint;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The definitions of a database, as they were at a time by its master's clock. */
record Sighting(String cluster, long millis, Definitions definitions) {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** Reads those of some tables and their namespaces, or with none named of everything. */
  static Sighting of(Database database, Set<TableName> named) {
    Decoder in =
        new Decoder(
            MasterEndpoint.call(
                    database, TIMEOUT, SnapshotImage.SERVICE, Definitions.READ, out -> {})
                .array());
    Sighting all = new Sighting(in.getText(), in.getVarint(), Definitions.read(in));
    if (named.isEmpty()) {
      return all.only(table -> !StagingTable.isOne(table));
    }
    List<Namespace> namespaces =
        all.definitions.namespaces().stream()
            .filter(
                namespace ->
                    named.stream().anyMatch(table -> table.namespace().equals(namespace.name())))
            .toList();
    return new Sighting(
            all.cluster,
            all.millis,
            new Definitions(namespaces, all.definitions.tables(), Policy.EMPTY))
        .only(named::contains);
  }

  /** Leaves out the other tables, with their grants and quotas. */
  Sighting only(Predicate<TableName> isWanted) {
    Predicate<Scope> stays = scope -> scope.tableName().stream().allMatch(isWanted);
    Policy policy = definitions.policy();
    return new Sighting(
        cluster,
        millis,
        new Definitions(
            definitions.namespaces(),
            definitions.tables().stream().filter(table -> isWanted.test(table.name())).toList(),
            policy
                .withGrants(
                    policy.grants().stream().filter(grant -> stays.test(grant.scope())).toList())
                .withQuotas(
                    policy.quotas().stream().filter(quota -> stays.test(quota.scope())).toList())));
  }
}
