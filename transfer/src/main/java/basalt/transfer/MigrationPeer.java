package basalt.transfer;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.replication.Peer;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.wire.Errors;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The peer by which one site of a migration feeds the other.
 *
 * @param site the sender's name, for messages
 */
record MigrationPeer(String site, Admin admin, String id) {
  private static final int ID_LENGTH = 8;

  /** Names the peer after the cluster that it is, so that a later run finds it. */
  static MigrationPeer of(String site, Admin admin, String prefix, String clusterId) {
    return new MigrationPeer(site, admin, prefix + "_" + clusterId.substring(0, ID_LENGTH));
  }

  Optional<Peer> find() {
    try {
      return admin.replication().peers().stream().filter(peer -> peer.id().equals(id)).findFirst();
    } catch (BasaltException e) {
      throw Errors.isUnknownMethod(e)
          ? ErrorCode.UNSUPPORTED.exception(
              "An HBase before 2 has no calls for peers. Use 'basalt import hbase'.")
          : e;
    }
  }

  /** Refuses to wait for a peer that is sent nothing. */
  void requireEnabled() {
    if (!admin.replication().peer(id).isEnabled()) {
      throw ErrorCode.CONSTRAINT_VIOLATED.exception(
          "%s's peer %s is disabled. Enable it, or if the copy is not done, run 'basalt migrate'.",
          site, id);
    }
  }

  /** Returns a peer for these tables alone. */
  Peer describe(String clusterKey, Collection<TableName> tables, Map<String, String> options) {
    Map<TableName, Set<Bytes>> whole =
        tables.stream().collect(Collectors.toMap(table -> table, table -> Set.of()));
    return new Peer(
        id, clusterKey, true, false, new Peer.Coverage(false, Set.of(), whole), 0, options);
  }

  /**
   * A family's scope is for all peers, so turning it on could send another what it must not get.
   */
  void requireOnlyTaker(TableSchema table) {
    for (Peer other : admin.replication().peers()) {
      for (FamilySchema family : table.families()) {
        if (!other.id().equals(id)
            && !family.isReplicated()
            && other.coverage().covers(table.name(), family.name())) {
          throw ErrorCode.CONSTRAINT_VIOLATED.exception(
              "Family '%s' of %s needs a REPLICATION_SCOPE in %s, and then its peer %s would get it"
                  + " too. Exclude the table from that peer, or set the scope yourself.",
              family.name(), table.name(), site, other.id());
        }
      }
    }
  }

  /** Has all of a table's families replicated. */
  void scope(TableName name) {
    TableSchema table = admin.table(name).schema();
    if (!table.families().stream().allMatch(FamilySchema::isReplicated)) {
      requireOnlyTaker(table);
      List<FamilySchema> families =
          table.families().stream()
              .map(family -> family.with(FamilySchema.REPLICATION_SCOPE, "1"))
              .toList();
      admin.modifyTable(new TableSchema(name, families, table.options()));
    }
  }

  void remove() {
    if (find().isPresent()) {
      admin.replication().remove(id);
    }
  }
}
