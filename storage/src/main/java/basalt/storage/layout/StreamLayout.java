package basalt.storage.layout;

import basalt.api.schema.ChangeStream;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.PeerLinks;
import basalt.storage.cell.Family;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's change stream, and the hidden family in which each region keeps its part.
 *
 * @param family a change's timestamp is its time of commit. It has no TTL, since what may go also
 *     depends on the peers.
 */
public record StreamLayout(ChangeStream definition, @Nullable PeerLinks peers, Family family) {
  private static final FamilySchema CHANGES =
      FamilySchema.of("").with("BLOOMFILTER", "NONE").with("BLOCKSIZE", "32768");

  static StreamLayout of(ChangeStream stream, @Nullable PeerLinks peers) {
    return new StreamLayout(stream, peers, Family.of(-stream.id(), CHANGES));
  }

  public List<PeerLinks.Link> links() {
    return peers == null ? List.of() : peers.links();
  }

  /** Returns the longest that a change may be kept. */
  public long longestMillis() {
    return Math.max(definition.retentionMillis(), peers == null ? 0 : peers.retentionMillis());
  }
}
