package basalt.wire.admin;

import basalt.api.admin.ServerName;
import java.util.List;

/** Who is in a cluster now. Safe for many threads. */
public interface ClusterMembers {
  /** Returns the name of this node. */
  ServerName self();

  /** Returns the active master, which also serves {@code hbase:meta}. Throws if it cannot tell. */
  ServerName master();

  /** Returns the live nodes, the master included. */
  List<ServerName> nodes();
}
