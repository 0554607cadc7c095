package basalt.server.data;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.schema.TableSchema;
import basalt.storage.region.Region;
import basalt.wire.data.EndpointCall;
import java.io.IOException;
import java.util.Iterator;

/** Finds what a request names. Safe for many threads. */
public interface RegionDirectory {
  /**
   * Returns a region of this node, or throws NOT_SERVING. Never asked about meta's. It waits a
   * moment for one that is opening, or if it may not block says that it would.
   */
  Region find(Bytes fullOrEncodedName, boolean mayBlock);

  /** Throws if another node may have taken over this one's regions by now. */
  void checkLease();

  /**
   * Returns the rows of {@code hbase:meta}, in its own order or against it. An inclusive end or
   * exclusive start comes as the key with a zero byte added.
   */
  Iterator<Row> metaRows(KeyRange range, boolean reversed);

  TableSchema metaSchema();

  /** Calls an endpoint of {@code hbase:meta}: that of backups, or of salvage. */
  Bytes callMaster(EndpointCall call) throws IOException;

  /** Calls an endpoint that ships with Basalt, or one of the region's table. */
  Bytes callEndpoint(Region region, EndpointCall call);
}
