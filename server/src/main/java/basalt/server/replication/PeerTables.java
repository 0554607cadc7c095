package basalt.server.replication;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.admin.Admin;
import basalt.api.admin.TableStatus;
import basalt.api.replication.Peer;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.util.List;
import java.util.Optional;

/** Makes sure that peers have a table to take its changes. */
public record PeerTables(Site.Connector connector) {
  /** It waits for the peer. */
  public void ensure(Peer peer, TableSchema schema, List<Bytes> splitKeys) {
    List<Bytes> covered =
        schema.families().stream()
            .map(FamilySchema::name)
            .filter(family -> peer.coverage().covers(schema.name(), family))
            .toList();
    if (covered.isEmpty()) {
      return;
    }
    try (Site site = connector.connect(peer)) {
      // It fails soon if the peer is down, while an admin's calls would be retried.
      site.identify();
      Admin admin = site.database().admin();
      Optional<TableStatus> present = admin.findTable(schema.name());
      if (present.isPresent()) {
        covered.forEach(present.get().schema()::requireFamily);
      } else {
        admin.ensureNamespace(schema.name().namespace());
        admin.createTable(schema, splitKeys);
      }
    } catch (BasaltException e) {
      // Not the peer's own code, which would have the caller retry or look for its own table.
      throw new BasaltException(
          ErrorCode.CONSTRAINT_VIOLATED,
          "Peer %s is not ready for table %s. %s"
              .formatted(peer.id(), schema.name(), e.getMessage()),
          e);
    }
  }
}
