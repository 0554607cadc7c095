package basalt.server.node;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.ServerMetrics;
import basalt.api.admin.TrafficSample;
import basalt.api.schema.TableSchema;
import basalt.master.placement.Orders;
import basalt.master.placement.Report;
import basalt.storage.region.RegionIndexes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What the master asks of a node, its own or another. Calls block, and are safe to repeat. */
public interface NodeLink {
  /** Returns once the node has carried out these orders, or later ones. */
  Report obey(Orders orders);

  /** Lets requests for regions that are about to arrive wait for them, rather than be refused. */
  void expect(List<RegionInfo> regions);

  /** Returns once all that was written before the call is in store files. */
  void flush(List<RegionInfo> regions);

  void compact(RegionInfo region, Optional<Bytes> family, boolean major);

  Optional<Bytes> splitPoint(RegionInfo region);

  /** Returns keys, in order, that cut a region into at most so many parts of like size. */
  List<Bytes> cutPoints(RegionInfo region, int parts);

  /** Makes an index's entries for some of a region's rows, from a key on. */
  RegionIndexes.Step buildIndex(RegionInfo region, long index, Bytes from);

  RegionMetrics metrics(RegionInfo region);

  ServerMetrics status();

  /** Returns what operators are shown of the node. */
  NodeStatus report();

  /** Tells an SQL statement to stop, and returns whether this node has it. */
  boolean cancelQuery(long id);

  /** Returns a number that changes with each flush and compaction. */
  long fileChanges();

  /** Returns those of the store files that the node is still reading. */
  List<String> filesInUse(List<String> paths);

  /**
   * Writes anew the manifests of open regions that are not sound. With the next orders, the regions
   * that damage has kept closed are tried again.
   */
  void mend();

  /** Has a region replace a damaged store file by the cells that can still be read in it. */
  void salvage(RegionInfo region, String path);

  /** Has later writes come after a snapshot, and returns the highest sequence number in use. */
  long announceSnapshot(long snapshot);

  boolean setCompactionsEnabled(boolean enabled);

  /** Returns the node's samples of its requests in the last so long. */
  List<TrafficSample> traffic(Duration period);

  /** Refuses a schema whose coprocessors the node could not run. */
  void checkCoprocessors(TableSchema schema);
}
