package basalt.server.security;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.access.Action;
import basalt.api.access.Scope;
import basalt.api.replication.Peer;
import basalt.api.replication.Replication;
import java.util.List;

/** Peers, as one user may see and change them. A peer gets data whatever the grants are. */
record GuardedReplication(Replication next, Rights rights) implements Replication {
  @Override
  public List<Peer> peers() {
    rights.require("list peers", Scope.GLOBAL, Action.ADMIN);
    return next.peers();
  }

  @Override
  public void add(Peer peer) {
    run("add", peer.id() + " at " + peer.clusterKey(), () -> next.add(peer));
  }

  @Override
  public void update(Peer peer) {
    run("alter", peer.id(), () -> next.update(peer));
  }

  @Override
  public void setEnabled(String id, boolean isEnabled) {
    run(isEnabled ? "enable" : "disable", id, () -> next.setEnabled(id, isEnabled));
  }

  @Override
  public void remove(String id) {
    run("remove", id, () -> next.remove(id));
  }

  @Override
  public void createOnPeers(TableName table) {
    rights.run(
        "create table " + table + " on peers",
        Scope.GLOBAL,
        () -> next.createOnPeers(table),
        Action.ADMIN);
  }

  private void run(String verb, String peer, Runnable change) {
    rights.run(verb + " peer " + Bytes.of(peer).brief(), Scope.GLOBAL, change, Action.ADMIN);
  }
}
