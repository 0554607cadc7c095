package basalt.master;

import basalt.api.RegionInfo;
import basalt.api.changes.Inheritance;
import basalt.api.replication.Peer;
import basalt.api.schema.ChangeStream;
import basalt.api.schema.PeerLinks;
import basalt.api.schema.TableSchema;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** What changes of a table mean for its change stream. */
final class StreamChanges {
  private StreamChanges() {}

  /**
   * Gives a schema a new stream if it or a peer needs one, whatever stream it names itself.
   *
   * @param startMillis 0, unless the table gets rows that no change accounts for
   */
  static TableSchema renewed(Edit edit, TableSchema schema, long startMillis) {
    return streamed(edit, withoutStream(schema), schema, startMillis);
  }

  /** Returns a changed schema with the old one's stream and links, as far as they are needed. */
  static TableSchema carriedOver(Edit edit, TableSchema old, TableSchema changed) {
    return streamed(edit, old, changed, 0);
  }

  /** Returns a schema without the options that only nodes need. */
  static TableSchema withoutStream(TableSchema schema) {
    // SQL compares schemas for each statement, which is quick if they are the same object.
    return ChangeStream.of(schema).isEmpty() && PeerLinks.of(schema).isEmpty()
        ? schema
        : PeerLinks.removeFrom(ChangeStream.removeFrom(schema));
  }

  private static TableSchema streamed(
      Edit edit, TableSchema old, TableSchema wanted, long startMillis) {
    TableSchema bare = withoutStream(wanted);
    List<PeerLinks.Link> links =
        edit.peers().stream()
            .filter(peer -> !peer.familiesOf(bare).isEmpty())
            .map(peer -> link(edit, old, peer))
            .toList();
    if (links.isEmpty() && ChangeStream.retentionOf(bare) == 0) {
      return bare;
    }
    TableSchema streamed =
        ChangeStream.of(old)
            .orElseGet(() -> ChangeStream.create(bare, edit.clusterId(), edit.newId(), startMillis))
            .addTo(bare);
    return links.isEmpty()
        ? streamed
        : new PeerLinks(UUID.fromString(edit.clusterId()), links).addTo(streamed);
  }

  private static PeerLinks.Link link(Edit edit, TableSchema old, Peer peer) {
    Optional<PeerLinks.Link> known = PeerLinks.of(old).flatMap(links -> links.to(peer.id()));
    return new PeerLinks.Link(
        known.map(PeerLinks.Link::id).orElseGet(edit::newId),
        peer.id(),
        known.map(PeerLinks.Link::copies).orElse(peer.copies()),
        peer.retention().toMillis());
  }

  /** Ends an edit whose new regions have none of the old ones' rows. */
  static CatalogChange truncated(Edit edit, TableSchema schema, List<RegionInfo> old) {
    return ChangeStream.of(schema).isPresent()
        ? edit.doneFrom(old, true, Inheritance.CHANGES)
        : edit.done();
  }
}
