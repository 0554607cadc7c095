package basalt.api.replication;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Another database, Basalt or HBase, to which this one sends its changes.
 *
 * @param clusterKey where it is: see {@link ClusterKey}
 * @param isEnabled if not, its changes wait
 * @param isSerial HBase's wish for order, which is always met
 * @param bandwidth the bytes a second that each node may send it, or 0 for any number
 * @param options {@link #COPY}, {@link #LOGIN}, {@link #RETENTION}, and any of the user's own
 */
public record Peer(
    String id,
    String clusterKey,
    boolean isEnabled,
    boolean isSerial,
    Coverage coverage,
    long bandwidth,
    Map<String, String> options) {
  /** If true, a table that the peer comes to cover is first sent as it is. */
  public static final String COPY = "copy";

  /** The name of a login file in each node's folder of those. */
  public static final String LOGIN = "login";

  /** The seconds for which a change waits for the peer. */
  public static final String RETENTION = "retention";

  private static final Duration USUAL_RETENTION = Duration.ofDays(7);

  /**
   * Which of the families that have a REPLICATION_SCOPE a peer gets.
   *
   * @param isAllBut whether it gets all but those that are named, and not only those
   * @param tables each with some of its families, or with none for all
   */
  public record Coverage(
      boolean isAllBut, Set<String> namespaces, Map<TableName, Set<Bytes>> tables) {
    public static final Coverage ALL = new Coverage(true, Set.of(), Map.of());

    public Coverage {
      namespaces = Collections.unmodifiableSet(new TreeSet<>(namespaces));
      Map<TableName, Set<Bytes>> sorted = new TreeMap<>();
      tables.forEach(
          (table, families) ->
              sorted.put(table, Collections.unmodifiableSet(new TreeSet<>(families))));
      tables = Collections.unmodifiableMap(sorted);
    }

    public boolean covers(TableName table, Bytes family) {
      Set<Bytes> named = tables.get(table);
      return isAllBut
          != (namespaces.contains(table.namespace())
              || (named != null && (named.isEmpty() || named.contains(family))));
    }
  }

  public Peer {
    options = Collections.unmodifiableMap(new TreeMap<>(options));
  }

  /** Returns an enabled peer that gets every family with a REPLICATION_SCOPE. */
  public static Peer of(String id, String clusterKey) {
    return new Peer(id, clusterKey, true, false, Coverage.ALL, 0, Map.of());
  }

  public Peer enabled(boolean enabled) {
    return new Peer(id, clusterKey, enabled, isSerial, coverage, bandwidth, options);
  }

  public Peer serial(boolean serial) {
    return new Peer(id, clusterKey, isEnabled, serial, coverage, bandwidth, options);
  }

  public Peer covering(Coverage other) {
    return new Peer(id, clusterKey, isEnabled, isSerial, other, bandwidth, options);
  }

  public Peer limitedTo(long bytesPerSecond) {
    return new Peer(id, clusterKey, isEnabled, isSerial, coverage, bytesPerSecond, options);
  }

  public Peer with(String option, String value) {
    Map<String, String> changed = new TreeMap<>(options);
    changed.put(option, value);
    return new Peer(id, clusterKey, isEnabled, isSerial, coverage, bandwidth, changed);
  }

  /** Returns the families of a table that it gets. */
  public Set<Bytes> familiesOf(TableSchema table) {
    return table.families().stream()
        .filter(FamilySchema::isReplicated)
        .map(FamilySchema::name)
        .filter(family -> coverage.covers(table.name(), family))
        .collect(Collectors.toUnmodifiableSet());
  }

  public boolean copies() {
    return parsed().flag(COPY).orElse(false);
  }

  public Optional<String> login() {
    return parsed().text(LOGIN);
  }

  public Duration retention() {
    return parsed()
        .number(RETENTION, 1, Integer.MAX_VALUE - 1)
        .map(Duration::ofSeconds)
        .orElse(USUAL_RETENTION);
  }

  private Options parsed() {
    return new Options(new TreeMap<>(), new TreeMap<>(options));
  }

  public static BasaltException notFound(String id) {
    return ErrorCode.PEER_NOT_FOUND.exception("Peer %s does not exist.", Bytes.of(id).brief());
  }
}
