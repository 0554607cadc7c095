package basalt.server.coordination;

import basalt.wire.admin.Membership;

/** A node's view of its cluster, and the way that it makes itself known. Safe for many threads. */
public interface Coordinator extends Membership {
  /** Tells clients that this node is the master of the given cluster, and serves its meta. */
  void announceMaster(String clusterId);
}
