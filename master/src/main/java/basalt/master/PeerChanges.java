package basalt.master;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.index.IndexDefinition;
import basalt.api.replication.ClusterKey;
import basalt.api.replication.Peer;
import basalt.api.schema.TableSchema;
import java.util.regex.Pattern;

/** The transitions of peers. In the same commit, each table is linked to those that cover it. */
public final class PeerChanges {
  private static final int MAX_PEERS = 64;
  private static final Pattern ID = Pattern.compile("[\\w.]{1,100}");
  private static final Pattern FILE_NAME = Pattern.compile("\\w[\\w.-]{0,99}");

  private PeerChanges() {}

  public static CatalogChange add(Catalog catalog, Peer peer) {
    if (catalog.peers().containsKey(peer.id())) {
      throw ErrorCode.INVALID_ARGUMENT.exception("Replication peer %s already exists.", peer.id());
    }
    if (catalog.peers().size() == MAX_PEERS) {
      throw ErrorCode.CONSTRAINT_VIOLATED.exception("A database has at most %d peers.", MAX_PEERS);
    }
    return put(catalog, peer);
  }

  public static CatalogChange update(Catalog catalog, Peer peer) {
    Peer old = peer(catalog, peer.id());
    if (!ClusterKey.parse(old.clusterKey()).equals(ClusterKey.parse(peer.clusterKey()))) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Changing the cluster key on an existing peer is not allowed: peer %s is at %s.",
          old.id(), old.clusterKey());
    }
    return put(catalog, peer.enabled(old.isEnabled()));
  }

  public static CatalogChange setEnabled(Catalog catalog, String id, boolean isEnabled) {
    Peer peer = peer(catalog, id);
    if (peer.isEnabled() == isEnabled) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Replication peer %s has already been %s.", id, isEnabled ? "enabled" : "disabled");
    }
    return new Edit(catalog).put(peer.enabled(isEnabled)).done();
  }

  public static CatalogChange remove(Catalog catalog, String id) {
    return relinked(catalog, new Edit(catalog).removePeer(peer(catalog, id).id()));
  }

  private static Peer peer(Catalog catalog, String id) {
    Peer peer = catalog.peers().get(id);
    if (peer == null) {
      throw Peer.notFound(id);
    }
    return peer;
  }

  private static CatalogChange put(Catalog catalog, Peer peer) {
    check(peer);
    return relinked(catalog, new Edit(catalog).put(peer));
  }

  private static void check(Peer peer) {
    if (!ID.matcher(peer.id()).matches()) {
      throw refusal(peer, "Its id takes 1 to 100 letters, digits, dots and underscores.");
    }
    // Reading an option checks it.
    ClusterKey.parse(peer.clusterKey());
    peer.copies();
    peer.retention();
    if (peer.login().filter(name -> !FILE_NAME.matcher(name).matches()).isPresent()) {
      throw refusal(peer, "Its login is the name of a file, with no folder.");
    }
    if (peer.bandwidth() < 0) {
      throw refusal(peer, "Its bandwidth is negative.");
    }
    for (TableName table : peer.coverage().tables().keySet()) {
      if (peer.coverage().namespaces().contains(table.namespace())) {
        throw refusal(peer, "It names both the table " + table + " and its whole namespace.");
      }
    }
  }

  private static BasaltException refusal(Peer peer, String reason) {
    return ErrorCode.INVALID_ARGUMENT.exception(
        "Peer '%s' is refused. %s", Bytes.of(peer.id()).brief(), reason);
  }

  private static CatalogChange relinked(Catalog catalog, Edit edit) {
    for (TableEntry table : catalog.tables().values()) {
      if (!IndexDefinition.isIndexTable(table.name())) {
        TableSchema linked = StreamChanges.carriedOver(edit, table.schema(), table.schema());
        if (!linked.equals(table.schema())) {
          edit.put(table.withSchema(linked));
        }
      }
    }
    return edit.done();
  }
}
