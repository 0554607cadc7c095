package basalt.server.replication;

import basalt.api.Database;
import basalt.wire.request.Shipped;
import java.util.Iterator;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Applies what an HBase ships, as writes of the user that it has logged in as. Each carries its
 * origin, so a repeated or late batch changes nothing that a later one has written.
 *
 * @param database acts as that user
 * @param clusterId this cluster's
 * @param checkMayLoad throws unless the user may have the node read HBase's files
 */
public record HbaseSink(
    Supplier<Database> database,
    Supplier<String> clusterId,
    ShippedLoads loads,
    Runnable checkMayLoad)
    implements Shipped.Sink {
  @Override
  public void apply(Iterator<Shipped> changes) {
    UUID self = UUID.fromString(clusterId.get());
    SinkWrites writes = new SinkWrites(database.get());
    while (changes.hasNext()) {
      Shipped change = changes.next();
      if (change.origin().sites().contains(self)) {
        continue;
      }
      if (change instanceof Shipped.Edit edit) {
        writes.add(edit.table(), edit.origin().carrying(edit.cells()));
      } else if (change instanceof Shipped.Load load) {
        checkMayLoad.run();
        writes.flush();
        loads.apply(load, writes);
      }
    }
    writes.flush();
  }
}
