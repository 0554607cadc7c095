package basalt.sql.region;

import basalt.api.KeyRange;
import basalt.sql.exec.Batches;
import basalt.sql.exec.Execution;
import basalt.sql.exec.GivenRows;
import basalt.sql.exec.Plan;
import basalt.sql.exec.RowLimit;
import basalt.sql.vector.Batch;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The outputs of a fragment for the rows of one region, for as long as one call may take. */
interface RegionScan extends Batches {
  /** Returns the part of a range whose rows it has not given, if there is any. */
  Optional<KeyRange> remainder(KeyRange range);

  /** All that it holds goes when the call ends. */
  @Override
  default void close() {}

  /** Returns one that goes row by row, and so can seek, go backwards and stop at any row. */
  static RegionScan of(RegionRows rows, Fragment fragment, Execution execution) {
    Plan outputs =
        new GivenRows(fragment.columns().size() + 1, given -> rows).project(fragment.outputs());
    Batches batches =
        RowLimit.first(fragment.streams() ? fragment.limit() : Long.MAX_VALUE)
            .apply(outputs)
            .openBatches(execution);
    return new RegionScan() {
      @Override
      public @Nullable Batch next() {
        return batches.next();
      }

      @Override
      public Optional<KeyRange> remainder(KeyRange range) {
        return rows.remainder(range);
      }
    };
  }
}
