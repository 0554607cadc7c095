package basalt.server.transaction;

import basalt.api.TableName;
import basalt.api.transaction.RowWrites;
import basalt.storage.region.Region;

/** Runs the hooks that a table's observers have for writes, around a commit. */
public interface CommitObservers {
  /** Takes a table of which this node has a region. It may block. */
  boolean seeWrites(TableName table);

  /** Returns what they make of the writes. They may be asked again, or the commit may fail. */
  RowWrites before(Region region, RowWrites writes, String user);

  /** Tells them of writes that are durable. */
  void after(Region region, RowWrites writes, long stamp, String user);
}
