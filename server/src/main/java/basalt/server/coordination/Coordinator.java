package basalt.server.coordination;

import basalt.api.TableName;
import basalt.wire.admin.ClusterMembers;
import java.util.Map;

/**
 * A node's place in its cluster. The oldest live node is the master. A node that has once left is
 * gone for good: its process joins again under a new name. Safe for many threads.
 */
public interface Coordinator extends ClusterMembers, AutoCloseable {
  /** Returns the id that the database gets if it is new. */
  String clusterId();

  /**
   * Throws unless it is certain that no other node takes this one for dead yet. It costs a reading
   * of the clock, so call it after each read and before each acknowledgement.
   */
  void checkLease();

  /**
   * Runs the listener after each change of the live nodes, on a thread that it must not hold up.
   */
  void onChange(Runnable listener);

  /** Tells clients that this node is the master of the given cluster, and serves its meta. */
  void announceMaster(String clusterId);

  /** As master, tells clients of HBase 1 which tables there are, and whether each is enabled. */
  default void announceTables(Map<TableName, Boolean> tables) {}

  /** Ends the lease, and leaves the cluster. */
  @Override
  void close();
}
