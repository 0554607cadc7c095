package basalt.wire.request;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Origin;
import basalt.api.TableName;
import java.util.Iterator;
import java.util.List;

/** A change that an HBase sends to this database as its peer. */
public sealed interface Shipped {
  TableName table();

  Origin origin();

  /** Takes what HBase ships. Safe for many threads. */
  interface Sink {
    /**
     * Returns once all the changes are durable. If it throws, HBase sends them again, so any may
     * come twice, and after later ones.
     */
    void apply(Iterator<Shipped> changes);
  }

  /** Puts and delete markers: at least one, all of one row, in the order they were made. */
  record Edit(TableName table, Origin origin, List<Cell> cells) implements Shipped {}

  /**
   * HFiles that were bulk loaded into a region. The names are the caller's, and unchecked.
   *
   * @param region the name of that region's folder
   */
  record Load(TableName table, Origin origin, String region, List<Hfile> files)
      implements Shipped {}

  /** A file in the folder of a family. */
  record Hfile(Bytes family, String name) {}
}
