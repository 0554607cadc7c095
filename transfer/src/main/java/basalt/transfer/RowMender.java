package basalt.transfer;

import basalt.api.BasaltException;
import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.Origin;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.CompactionState;
import basalt.api.admin.RegionLocation;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Makes rows of a copy what they are in HBase. Safe for many threads. */
record RowMender(Database database, TableName table, UUID hbase, Progress progress) {
  /**
   * The cells to write to one row.
   *
   * @param isRepeat whether writing has not been enough, as when a delete marker is in the way
   */
  record Job(List<Cell> cells, boolean isRepeat) {}

  /** Takes the time at which HBase had those rows. */
  void mend(List<Job> jobs, long readMillis) {
    List<Job> repeats = jobs.stream().filter(Job::isRepeat).toList();
    if (!repeats.isEmpty()) {
      compact(repeats);
    }
    // As a change of HBase's, it loses to those that are made later, and is not sent back there.
    Origin origin = new Origin(List.of(hbase), readMillis, 0, false);
    database
        .table(table)
        .writeAll(jobs.stream().map(job -> origin.carrying(job.cells())).toList())
        .forEach(BasaltException::await);
  }

  /** Drops the markers and excess versions of the regions that have these rows. */
  private void compact(List<Job> jobs) {
    Admin admin = database.admin();
    List<RegionInfo> regions =
        admin.regions(table).stream()
            .map(RegionLocation::region)
            .filter(region -> jobs.stream().anyMatch(job -> region.holds(job.cells().get(0).row())))
            .toList();
    admin.flush(regions);
    regions.forEach(region -> admin.compact(region, Optional.empty(), true));
    Patience patience = new Patience(() -> progress.note("Compacting " + table + "..."));
    for (RegionInfo region : regions) {
      while (admin.regionMetrics(region).compaction() != CompactionState.NONE) {
        patience.pause();
      }
    }
  }
}
