package basalt.server.node;

import basalt.api.schema.TableSchema;
import basalt.storage.region.Region;
import java.util.Collection;

/** What users' code needs to hear of the regions of a node. */
public interface Extensions {
  /** Takes the schemas of all tables that the node is about to serve. It runs no user's code. */
  void serve(Collection<TableSchema> schemas);

  /** Refuses a schema whose coprocessors this node could not run. */
  void check(TableSchema schema);

  /** Never blocks. */
  void filesRewritten(Region region, Region.Rewrite rewrite);
}
