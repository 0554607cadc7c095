package basalt.sql.exec;

import basalt.runtime.Clock;
import basalt.sql.vector.Batch;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows and the time of each operator, for EXPLAIN ANALYZE. One thread at a time. */
final class Measures {
  private final Clock clock;
  private final IdentityHashMap<Plan, Measure> byPlan = new IdentityHashMap<>();

  private final class Measure {
    long runs;
    long rows;
    long nanos;
    boolean isInRegions;

    <T extends @Nullable Object> T time(Supplier<T> work) {
      long start = clock.nanos();
      try {
        return work.get();
      } finally {
        nanos += clock.nanos() - start;
      }
    }

    @Override
    public String toString() {
      return isInRegions
          ? " [in the regions]"
          : String.format(
              Locale.ROOT,
              " [%d row%s, %.3f ms%s]",
              rows,
              rows == 1 ? "" : "s",
              nanos / 1e6,
              runs > 1 ? ", " + runs + " runs" : "");
    }
  }

  Measures(Clock clock) {
    this.clock = clock;
  }

  private Measure start(Plan plan) {
    Measure measure = byPlan.computeIfAbsent(plan, any -> new Measure());
    measure.runs++;
    return measure;
  }

  void noteInRegions(Plan plan) {
    start(plan).isInRegions = true;
  }

  Rows rows(Plan plan, Execution execution) {
    Measure measure = start(plan);
    return new ForwardingRows(measure.time(() -> plan.open(execution))) {
      @Override
      public boolean next() {
        boolean hasRow = measure.time(input::next);
        measure.rows += hasRow ? 1 : 0;
        return hasRow;
      }
    };
  }

  Batches batches(Plan plan, Execution execution) {
    Measure measure = start(plan);
    return new ForwardingBatches(measure.time(() -> plan.openBatches(execution))) {
      @Override
      public @Nullable Batch next() {
        Batch batch = measure.<@Nullable Batch>time(input::next);
        measure.rows += batch == null ? 0 : batch.size();
        return batch;
      }
    };
  }

  Optional<String> describe(Plan plan) {
    return Optional.ofNullable(byPlan.get(plan)).map(Measure::toString);
  }
}
