package basalt.api.schema;

import basalt.api.Bytes;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The peers that a table's changes go to, as the catalog has them. Only Basalt sets the option.
 *
 * @param site the id of this cluster
 * @param links at least one
 */
public record PeerLinks(UUID site, List<Link> links) {
  private static final String NAME = "PEER_LINKS";
  private static final Pattern SPACE = Pattern.compile(" ");
  private static final Pattern COLON = Pattern.compile(":");

  /**
   * One peer's claim on the table's changes.
   *
   * @param id from the catalog's one counter, so a peer that is added again starts afresh
   * @param copies whether the rows that were there already are sent first
   * @param retentionMillis how long a change waits for the peer
   */
  public record Link(long id, String peer, boolean copies, long retentionMillis) {
    private static Link parse(String text) {
      List<String> parts = COLON.splitAsStream(text).toList();
      return new Link(
          Long.parseLong(parts.get(0)),
          parts.get(1),
          Boolean.parseBoolean(parts.get(2)),
          Long.parseLong(parts.get(3)));
    }

    private String format() {
      return id + ":" + peer + ":" + copies + ":" + retentionMillis;
    }
  }

  /** Takes a schema from the catalog. */
  public static Optional<PeerLinks> of(TableSchema schema) {
    // The same name among a user's settings is not this option.
    return Optional.ofNullable(schema.options().attributes().get(Bytes.of(NAME)))
        .map(text -> SPACE.splitAsStream(text.toText()).toList())
        .map(
            words ->
                new PeerLinks(
                    UUID.fromString(words.get(0)),
                    words.stream().skip(1).map(Link::parse).toList()));
  }

  public static TableSchema removeFrom(TableSchema schema) {
    return new TableSchema(schema.name(), schema.families(), schema.options().without(NAME));
  }

  public TableSchema addTo(TableSchema schema) {
    return schema.with(
        NAME, links.stream().map(Link::format).collect(Collectors.joining(" ", site + " ", "")));
  }

  public Optional<Link> to(String peer) {
    return links.stream().filter(link -> link.peer.equals(peer)).findFirst();
  }

  /** Returns the longest that any change waits. */
  public long retentionMillis() {
    return links.stream().mapToLong(Link::retentionMillis).max().orElseThrow();
  }
}
