package basalt.api.replication;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a peer is.
 *
 * @param addresses each {@code host:port}
 * @param znode if those are its ZooKeeper, the znode that it has there. Else they are its servers.
 */
public record ClusterKey(List<String> addresses, Optional<String> znode) {
  private static final int MAX_LENGTH = 4096;
  private static final int MAX_PORT = 65_535;
  private static final Pattern SERVERS = Pattern.compile("hbase\\+rpc://([^/]+)/?");
  private static final Pattern ZOOKEEPER_URI = Pattern.compile("hbase\\+zk://([^/]+)(/\\S*)");
  private static final Pattern ZOOKEEPER = Pattern.compile("([^/]+):(/\\S*)");
  private static final Pattern COMMA = Pattern.compile("\\s*,\\s*");
  private static final Pattern ADDRESS =
      Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?(?::(\\d{1,5}))?");

  /** Takes HBase's forms, in which the last port also serves the hosts that have none. */
  public static ClusterKey parse(String key) {
    for (Pattern form : List.of(SERVERS, ZOOKEEPER_URI, ZOOKEEPER)) {
      Matcher parts = form.matcher(key.strip());
      if (key.length() <= MAX_LENGTH && parts.matches()) {
        return new ClusterKey(
            addresses(key, parts.group(1)),
            parts.groupCount() == 1 ? Optional.empty() : Optional.of(parts.group(2)));
      }
    }
    throw refusal(key);
  }

  private static List<String> addresses(String key, String list) {
    List<Matcher> hosts = COMMA.splitAsStream(list).map(ADDRESS::matcher).toList();
    if (hosts.isEmpty() || !hosts.stream().allMatch(Matcher::matches)) {
      throw refusal(key);
    }
    Matcher last = hosts.get(hosts.size() - 1);
    String shared = last.group(3) != null ? last.group(3) : last.group(2);
    return hosts.stream()
        .map(
            host -> {
              String port = host.group(2) != null ? host.group(2) : shared;
              if (port == null || Integer.parseInt(port) > MAX_PORT) {
                throw refusal(key);
              }
              return host.group(1) + ":" + port;
            })
        .toList();
  }

  private static RuntimeException refusal(String key) {
    return ErrorCode.INVALID_ARGUMENT.exception(
        "Invalid cluster key: '%s'. Give the peer's ZooKeeper as zk1,zk2:2181:/hbase, or its"
            + " servers as hbase+rpc://host:16020.",
        Bytes.of(key).brief());
  }
}
