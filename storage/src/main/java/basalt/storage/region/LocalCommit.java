package basalt.storage.region;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.Origin;
import basalt.api.transaction.CommitRequest;
import basalt.storage.transaction.Attempts;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.Intent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The commit of a transaction whose regions are all on this node. It checks and writes under all
 * their locks, and takes one sync.
 */
public final class LocalCommit {
  /** What the transaction did in one region of a table, or of one of the table's indexes. */
  public record Share(Region region, CommitRequest.Part part) {
    private boolean isOfIndex() {
      return !region.info().table().equals(part.table());
    }
  }

  private final CommitRequest request;
  private final List<Share> shares;
  private final RegionCommits anchor;

  /**
   * Writers take an index's lock while they have their table's, so this must not do the reverse.
   */
  private final Map<RegionCommits, RegionCommits.Checked> locked = new LinkedHashMap<>();

  private LocalCommit(CommitRequest request, List<Share> shares) {
    this.request = request;
    this.shares = shares;
    anchor = shares.get(0).region.commits();
  }

  /**
   * Returns true once the transaction is durable, also if it had committed before. Returns false,
   * having stored nothing, if it needs checks that cannot be made under the locks.
   *
   * @param shares one for each region, and first that of the anchor
   */
  public static boolean run(CommitRequest request, List<Share> shares) {
    return new LocalCommit(request, shares).run();
  }

  private boolean run() {
    anchor.state.resources.sequences().requireForCommit(request.snapshot());
    long bytes = 0;
    for (Share share : shares) {
      if (!share.isOfIndex()) {
        RegionCommits region = share.region.commits();
        locked.put(region, region.searchFiles(share.part, request.snapshot()));
        bytes += share.part.writes().toWrite().sizeBytes();
      }
    }
    return LockedStep.of(List.copyOf(locked.keySet()), bytes).run(this::underLocks);
  }

  private boolean underLocks(LockedStep step) {
    if (anchor.hasCommitted(intentOf(shares.get(0)), step)) {
      return anchor.afterPendingWrites(step, true);
    }
    List<Share> written = shares.stream().filter(share -> !share.part.writes().isEmpty()).toList();
    written.forEach(share -> share.region.commits().requireWritable(intentOf(share)));
    CommitPoint point = CommitPoint.ABORTED;
    for (Map.Entry<RegionCommits, RegionCommits.Checked> reads : locked.entrySet()) {
      RegionCommits region = reads.getKey();
      region.requireUnchanged(reads.getValue(), Long.MAX_VALUE, Attempts.NONE, step);
      point = point.orLater(CommitPoint.after(region.state.sequenceBefore(4), region.nextStamp()));
    }
    // What changes the rows that it read must come after it.
    anchor.state.resources.sequences().raise(point.last());
    for (Share share : written) {
      step.write(share.region.commits(), intentOf(share), point);
    }
    // After its own entries are put: of two that write in each other's ranges, one must notice.
    if (step.claims().isEmpty() && shares.stream().allMatch(this::hasCheckedIndexReads)) {
      return true;
    }
    step.discard();
    return false;
  }

  /** Whether each row that may have changed in the ranges of indexes is one that was read. */
  private boolean hasCheckedIndexReads(Share share) {
    if (share.part.indexReads().isEmpty()) {
      return true;
    }
    return new EntryHistory(share.region.commits())
        .changedRowsInMemory(share.part, request.snapshot())
        .filter(
            rows ->
                request.parts().stream()
                    .filter(part -> part.table().equals(share.part.table()))
                    .allMatch(
                        part ->
                            rows.isEmpty()
                                || Set.copyOf(part.reads())
                                    .containsAll(rows.stream().map(KeyRange::ofRow).toList())))
        .isPresent();
  }

  private Intent intentOf(Share share) {
    return new Intent(
        Attempts.NONE,
        new Origin.Commit(request.id(), share.part.changes()),
        CommitPoint.ABORTED,
        share.region.commits() == anchor ? request.anchor() : Bytes.EMPTY,
        share.part.writes());
  }
}
