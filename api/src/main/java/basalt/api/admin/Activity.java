package basalt.api.admin;

import basalt.api.TableName;
import java.util.List;

/**
 * What users are doing on one node, and have lately done. A restart forgets it. Times are ages, so
 * that no two clocks need agree. A user's name is empty or {@code anonymous} if nobody logs in.
 *
 * @param rates of the regions that have had any request in the last few seconds
 * @param closedRegions those that it holds out of service, as for a disabled table
 * @param queries the longest running first
 */
public record Activity(
    List<Rate> rates,
    List<NodeStatus.Region> closedRegions,
    List<Query> queries,
    List<Conflict> conflicts,
    List<StreamReader> streamReaders,
    List<Backup> backups) {
  public static final Activity NONE =
      new Activity(List.of(), List.of(), List.of(), List.of(), List.of(), List.of());

  /** A region's gets and scans, and the rows that are written or loaded into it. */
  public record Rate(TableName table, long region, double readsPerSecond, double writesPerSecond) {}

  /**
   * An SQL statement that is running, or whose result is still being read.
   *
   * @param id for {@link Admin#cancelQuery}
   * @param client what sent it
   * @param sql its start, if it is long. It has no parameters' values.
   * @param rows how many it has returned so far
   * @param isCancelled whether it has been told to stop, and has not yet
   */
  public record Query(
      long id,
      String user,
      String client,
      String sql,
      long ageMillis,
      long rows,
      boolean isCancelled) {}

  /**
   * Commits of one user that were refused for one reason.
   *
   * @param table the first that they wrote to
   * @param reason as the user was told it. It may hold a row's key.
   * @param ageMillis of the latest
   */
  public record Conflict(String user, TableName table, String reason, long count, long ageMillis) {}

  /**
   * One user's reading of a table's changes.
   *
   * @param lagMillis the age of the oldest change that was left unread, at its latest reads
   * @param changes how many it has been given
   * @param idleMillis since it last asked
   */
  public record StreamReader(
      String user, TableName table, long lagMillis, long changes, long idleMillis) {}

  /**
   * What the master has seen of one backup or restore. Only the command knows its folder, and
   * whether a backup has ended.
   *
   * @param snapshot empty for a continuous backup, as is the table
   * @param totalBytes the size of the snapshot's files
   * @param copiedBytes those that have travelled. Files that the other side has are not sent.
   * @param idleMillis since its last call
   */
  public record Backup(
      Kind kind,
      String user,
      String snapshot,
      String table,
      long totalBytes,
      long copiedBytes,
      long ageMillis,
      long idleMillis) {
    /** What the command does. */
    public enum Kind {
      CONTINUOUS,
      COPY,
      RESTORING,
      RESTORED
    }
  }
}
