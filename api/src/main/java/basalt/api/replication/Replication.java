package basalt.api.replication;

import basalt.api.TableName;
import java.util.List;

/** The peers to which a database sends its changes. Calls behave as those of its Admin do. */
public interface Replication {
  /** Returns all peers in order of id. */
  List<Peer> peers();

  /** Returns the peer of this id, and refuses one that does not exist. */
  default Peer peer(String id) {
    return peers().stream()
        .filter(peer -> peer.id().equals(id))
        .findFirst()
        .orElseThrow(() -> Peer.notFound(id));
  }

  /** Adds a peer, which gets every write that begins after this returns. It need not be up. */
  void add(Peer peer);

  /** Replaces all of a peer but its cluster key, and whether it is enabled. */
  void update(Peer peer);

  void setEnabled(String id, boolean isEnabled);

  /** Removes a peer, and drops the changes that wait for it. */
  void remove(String id);

  /**
   * Creates a table, with its namespace, splits and indexes, at each peer that would get any of its
   * families and lacks it. Refuses a peer whose table lacks such a family. It waits for the peers.
   */
  void createOnPeers(TableName table);
}
