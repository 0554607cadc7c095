package basalt.wire.remote;

import basalt.api.Database;
import basalt.api.TableName;
import basalt.wire.admin.Backlog;

/** An HBase that data is moved from. Safe for many threads. */
public interface HbaseCluster {
  String clusterId();

  /** Returns the database, with no check of rights. */
  Database database();

  /**
   * Returns the database, unless the table is missing or disabled, or its scans would leave out
   * what this user may not read. With an HBase before 2.5, rely only on schemas, regions and reads.
   */
  Database toRead(TableName table);

  /** Returns how far it is behind with one of its peers. */
  Backlog backlog(String peer);
}
