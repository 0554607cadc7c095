package basalt.transfer;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import java.util.List;
import java.util.function.BiFunction;

/** Runs what is left of each pass over the table, and has its place kept. */
final class CopyPasses {
  /** Each holds a few pages of the source, and two batches of writes. */
  private static final int MAX_REGIONS_AT_ONCE = 8;

  private final PlaceKeeper keeper;
  private final List<Bytes> splitKeys;
  private final Progress progress;

  CopyPasses(PlaceKeeper keeper, List<Bytes> splitKeys, Progress progress) {
    this.keeper = keeper;
    this.splitKeys = splitKeys.stream().sorted().toList();
    this.progress = progress;
  }

  void run(
      CopyPlace.Pass pass,
      String rowsLabel,
      BiFunction<KeyRange, RowListener, Counts> work,
      Counts totals) {
    RegionJobs jobs = new RegionJobs(progress, rowsLabel);
    try {
      jobs.run(
          keeper.begin(pass, splitKeys),
          MAX_REGIONS_AT_ONCE,
          piece -> {
            Counts counts = work.apply(piece, listenerOf(piece, jobs));
            keeper.finished(piece);
            return counts;
          },
          totals::addAll);
    } catch (BasaltException e) {
      boolean differs = pass == CopyPlace.Pass.VERIFY && e.code() == ErrorCode.CONSTRAINT_VIOLATED;
      try {
        if (differs) {
          keeper.forget();
        } else {
          keeper.save();
        }
      } catch (BasaltException second) {
        e.addSuppressed(second);
      }
      throw e;
    }
  }

  private RowListener listenerOf(KeyRange piece, RegionJobs jobs) {
    return new RowListener() {
      private long toldNanos = System.nanoTime();

      @Override
      public void startsRow(Bytes row, Runnable flush) {
        jobs.countRow();
        if (keeper.isDue(toldNanos)) {
          flush.run();
          keeper.reached(piece, row);
          toldNanos = System.nanoTime();
        }
      }
    };
  }
}
