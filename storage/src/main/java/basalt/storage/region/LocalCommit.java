package basalt.storage.region;

import static java.util.Objects.requireNonNull;

import basalt.api.Origin;
import basalt.api.transaction.CommitRequest;
import basalt.storage.index.EntrySender;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.Intent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The commit of a transaction whose regions are all on this node. It checks and writes under all
 * their locks, and takes one sync.
 */
public final class LocalCommit {
  /** What the transaction did in one region. */
  public record Share(Region region, CommitRequest.Part part) {}

  private LocalCommit() {}

  /**
   * Returns once the transaction is durable, also if it had committed before.
   *
   * @param shares one for each region, and first that of the anchor
   */
  public static void run(long transaction, long snapshot, List<Share> shares, EntrySender entries) {
    RegionCommits anchor = shares.get(0).region.commits();
    anchor.state.resources.sequences().require(snapshot, true);
    Map<Region, RegionCommits.Checked> reads = new HashMap<>();
    shares.forEach(
        share ->
            reads.put(
                share.region, share.region.commits().searchFiles(share.part.reads(), snapshot)));
    long bytes =
        shares.stream().mapToLong(share -> share.part.writes().toWrite().sizeBytes()).sum();
    LockedStep.of(shares.stream().map(share -> share.region.commits()).toList(), bytes)
        .sendingTo(entries)
        .run(
            step -> {
              if (anchor.hasCommitted(shares.get(0).part.writes().firstRow(), transaction, step)) {
                return anchor.afterPendingWrites(step, true);
              }
              CommitPoint point = CommitPoint.ABORTED;
              for (Share share : shares) {
                RegionCommits region = share.region.commits();
                region.requireWritable(share.part.writes(), transaction);
                region.requireUnchanged(
                    requireNonNull(reads.get(share.region)), Long.MAX_VALUE, 0, step);
                point =
                    point.orLater(
                        CommitPoint.after(region.state.sequenceBefore(3), region.nextStamp()));
              }
              // What changes the rows that it read must come after it.
              anchor.state.resources.sequences().raise(point.last());
              for (Share share : shares) {
                if (!share.part.writes().isEmpty()) {
                  Origin.Commit commit = new Origin.Commit(transaction, share.part.changes());
                  step.write(
                      share.region.commits(),
                      new Intent(
                          0, commit, point, share.region.commits() == anchor, share.part.writes()),
                      point);
                }
              }
              return true;
            });
  }
}
