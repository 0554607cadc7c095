package basalt.api.admin;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.replication.Feed;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * How one live node is doing. Counts are from its start.
 *
 * @param figures all of them, or none if the node did not answer
 * @param regions those in service
 * @param slowRequests the latest, newest first. They hold row keys.
 * @param feeds of the regions that it has
 * @param activity what its users are doing
 * @param problems what an operator must look into, such as a damaged file
 */
public record NodeStatus(
    ServerName name,
    boolean isMaster,
    Map<Figure, Long> figures,
    List<Latency> latencies,
    List<Region> regions,
    List<Task> tasks,
    List<SlowRequest> slowRequests,
    List<Feed> feeds,
    Activity activity,
    List<String> problems) {
  public NodeStatus with(
      Map<Figure, Long> otherFigures, List<Feed> otherFeeds, Activity otherActivity) {
    return new NodeStatus(
        name,
        isMaster,
        otherFigures,
        latencies,
        regions,
        tasks,
        slowRequests,
        otherFeeds,
        otherActivity,
        problems);
  }

  /** A number that every node reports. */
  public enum Figure {
    HEAP_USED_BYTES,
    HEAP_MAX_BYTES,
    MEMTABLE_USED_BYTES,
    MEMTABLE_MAX_BYTES,
    MEMTABLE_PINNED_BYTES,
    CACHE_USED_BYTES,
    CACHE_MAX_BYTES,
    CACHE_HITS,
    CACHE_MISSES,
    SLOW_REQUESTS,
    SCRUBBED_BYTES,
    SCRUB_PASSES,
    DAMAGED_FILES,
    /** The changes of rows that it has stored for other sites. */
    RECEIVED_ROWS,
    /** When it stored the last of those, or 0. */
    LAST_RECEIVED_MILLIS,
    /** How old that change was by then. */
    LAST_RECEIVED_AGE_MILLIS,
    /** The transactions that it has committed. */
    COMMITS,
    /** Those that it has refused for a conflict. */
    CONFLICTS
  }

  /** A kind of request. A scan counts once for each page. */
  public enum Operation {
    GET,
    WRITE,
    SCAN,
    ENDPOINT
  }

  /**
   * How long the requests of one kind took inside the node.
   *
   * @param counts how many took up to {@link #boundMicros} and more than the bound before. The last
   *     has no bound.
   */
  public record Latency(Operation operation, List<Long> counts, long totalNanos) {
    public static final int BUCKETS = 26;

    public static long boundMicros(int bucket) {
      return 1L << bucket;
    }

    public static int bucketOf(long nanos) {
      return Math.min(
          BUCKETS - 1, Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, nanos - 1) / 1000));
    }

    public long requests() {
      return counts.stream().mapToLong(Long::longValue).sum();
    }
  }

  /**
   * A region, by its {@link RegionInfo#id}. Its requests are counted from when it opened, and each
   * row of a bulk load is a write.
   */
  public record Region(TableName table, long id, long reads, long writes, List<Family> families) {}

  /** What one family takes, on disk and in memory. */
  public record Family(Bytes name, long files, long fileBytes, long memtableBytes) {
    public Family plus(Family other) {
      return new Family(
          name,
          files + other.files,
          fileBytes + other.fileBytes,
          memtableBytes + other.memtableBytes);
    }
  }

  /** Work in the background. Its progress is an estimate, from 0 to 1. */
  public record Task(Kind kind, String subject, long ageMillis, double progress) {
    /** What a task does. */
    public enum Kind {
      FLUSH,
      COMPACTION,
      RECOVERY,
      INDEX_BUILD,
      SCRUB
    }
  }

  /**
   * A request that took longer than the node's setting allows.
   *
   * @param row the first that it named, cut to {@link TrafficSample#MAX_KEY_BYTES}
   * @param actions how many writes were answered together; otherwise 1
   */
  public record SlowRequest(
      Operation operation,
      TableName table,
      Bytes row,
      long actions,
      long ageMillis,
      long tookMillis) {}

  /** Returns the status of a node that is a member, but did not answer. */
  public static NodeStatus silent(ServerName name) {
    return new NodeStatus(
        name,
        false,
        Map.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        Activity.NONE,
        List.of("The node does not answer."));
  }

  /** Returns the same as the master's, which also has these tasks and problems. */
  public NodeStatus asMaster(List<Task> moreTasks, List<String> moreProblems) {
    return new NodeStatus(
        name,
        true,
        figures,
        latencies,
        regions,
        Stream.concat(tasks.stream(), moreTasks.stream()).toList(),
        slowRequests,
        feeds,
        activity,
        Stream.concat(problems.stream(), moreProblems.stream()).toList());
  }

  public long figure(Figure which) {
    return figures.getOrDefault(which, 0L);
  }

  /** Returns the feeds of a whole database, by peer and then by table. */
  public static List<Feed> feedsOf(List<NodeStatus> nodes) {
    return Feed.sum(nodes.stream().flatMap(node -> node.feeds().stream()));
  }

  /** Sums the families of regions, by table and in order of name. */
  public static SortedMap<TableName, SortedMap<Bytes, Family>> families(Stream<Region> regions) {
    SortedMap<TableName, SortedMap<Bytes, Family>> tables = new TreeMap<>();
    regions.forEach(
        region ->
            region
                .families()
                .forEach(
                    family ->
                        tables
                            .computeIfAbsent(region.table(), table -> new TreeMap<>())
                            .merge(family.name(), family, Family::plus)));
    return tables;
  }
}
