package basalt.api.replication;

import basalt.api.TableName;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How the sending of one table's changes to one peer is going.
 *
 * @param lagMillis the age of the oldest change that the peer lacks, or 0 if it has them all
 * @param rows the changes of rows that it has been sent since the node's start, copied ones too
 * @param bytes the size of those
 * @param sentMillis when the last of those arrived, or 0
 * @param copying how many regions are still being copied
 * @param problem why nothing gets through, or empty
 */
public record Feed(
    String peer,
    TableName table,
    long lagMillis,
    long rows,
    long bytes,
    long sentMillis,
    long copying,
    String problem) {

  /** Joins those of one peer and table, and sorts them. */
  public static List<Feed> sum(Stream<Feed> parts) {
    Map<String, Map<TableName, Feed>> sums = new TreeMap<>();
    parts.forEach(
        part ->
            sums.computeIfAbsent(part.peer, id -> new TreeMap<>())
                .merge(part.table, part, Feed::plus));
    return sums.values().stream().flatMap(tables -> tables.values().stream()).toList();
  }

  /** Joins those of each peer. The table of each sum is that of its first part. */
  public static List<Feed> byPeer(List<Feed> parts) {
    return List.copyOf(
        parts.stream()
            .collect(Collectors.toMap(Feed::peer, part -> part, Feed::plus, TreeMap::new))
            .values());
  }

  /** Returns the sum of the counts, the larger lag, and the first problem. */
  public Feed plus(Feed other) {
    return new Feed(
        peer,
        table,
        Math.max(lagMillis, other.lagMillis),
        rows + other.rows,
        bytes + other.bytes,
        Math.max(sentMillis, other.sentMillis),
        copying + other.copying,
        problem.isEmpty() ? other.problem : problem);
  }
}
