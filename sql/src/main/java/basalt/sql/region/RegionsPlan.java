package basalt.sql.region;

import static java.util.Objects.requireNonNull;

import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Selection;
import basalt.api.Shard;
import basalt.api.TableName;
import basalt.api.schema.TableSchema;
import basalt.sql.exec.BatchPlan;
import basalt.sql.exec.Batches;
import basalt.sql.exec.Execution;
import basalt.sql.exec.Explanation;
import basalt.sql.exec.GivenRows;
import basalt.sql.exec.Plan;
import basalt.sql.exec.RegionWork;
import basalt.sql.exec.RowLimit;
import basalt.sql.exec.Rows;
import basalt.sql.exec.RowsOfBatches;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Value;
import basalt.sql.vector.Batch;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The answers of a table's regions to a fragment.
 *
 * @param ranges in order, and at least one
 * @param description lines for EXPLAIN
 */
public record RegionsPlan(
    TableSchema table, Fragment fragment, List<KeyRange> ranges, Supplier<List<String>> description)
    implements BatchPlan {
  private static final int MAX_CALLS = 16;
  private static final int PAGE_BYTES = 128 << 10;

  /** For rows that an operator takes all of. */
  private static final int LARGE_PAGE_BYTES = 512 << 10;

  @Override
  public int width() {
    return fragment.width();
  }

  /** If the table was replaced by one that is salted otherwise, the first call finds that out. */
  @Override
  public Batches openBatches(Execution execution) {
    try {
      return started(ask(execution));
    } catch (SqlFailure e) {
      if (!e.isFrom(ErrorCode.WRONG_REGION)) {
        throw e;
      }
      return ask(execution);
    }
  }

  private static Batches started(Batches batches) {
    try {
      Batch first = batches.next();
      return first == null
          ? Batches.of(Batch.of(0), batches::close)
          : Batches.startingWith(List.of(first), batches);
    } catch (RuntimeException e) {
      batches.close();
      throw e;
    }
  }

  @Override
  public @Nullable Batches openInRegions(RegionWork work, Execution execution) {
    return fragment.streams() && fragment.limit() == Long.MAX_VALUE
        ? new RegionsPlan(
                table, fragment.with(fragment.outputs(), Optional.of(work)), ranges, description)
            .openBatches(execution)
        : null;
  }

  private Batches ask(Execution execution) {
    TableName name = table.name();
    KeyRange span = new KeyRange(ranges.get(0).start(), ranges.get(ranges.size() - 1).end());
    List<Shard> shards = execution.view().plain(name).shards(span);
    // Taken once, so that a result does not show what its session writes while reading it.
    Selection view = execution.view().selection(name, span);
    if (table.saltBuckets() <= 1 || !fragment.streamsInOrder()) {
      int pageBytes = fragment.keepsOrder() ? PAGE_BYTES : LARGE_PAGE_BYTES;
      return new ShardAnswers(
          name, view, fragment, shards, ranges, MAX_CALLS, pageBytes, execution);
    }
    Fragment keyed = fragment.withKey();
    int pageBytes = Math.min(PAGE_BYTES, MAX_CALLS * PAGE_BYTES / table.saltBuckets());
    List<Rows> buckets =
        shards.stream().collect(Collectors.groupingBy(Shard::bucket)).values().stream()
            .<Rows>map(
                bucket ->
                    new RowsOfBatches(
                        new ShardAnswers(
                            name, view, keyed, bucket, ranges, 1, pageBytes, execution)))
            .toList();
    Plan merged = new GivenRows(width(), given -> merge(buckets));
    return RowLimit.first(fragment.limit()).apply(merged).openBatches(execution);
  }

  /** Puts the rows of the buckets back in key order. */
  private Rows merge(List<Rows> buckets) {
    Comparator<Rows> byKey = Comparator.comparing(rows -> rows.get(width()));
    PriorityQueue<Rows> heads = new PriorityQueue<>(fragment.reversed() ? byKey.reversed() : byKey);
    buckets.stream().filter(Rows::next).forEach(heads::add);
    return new Rows() {
      private @Nullable Rows current;

      @Override
      public boolean next() {
        if (current != null && current.next()) {
          heads.add(current);
        }
        current = heads.poll();
        return current != null;
      }

      @Override
      public Value get(int index) {
        return requireNonNull(current).get(index);
      }

      @Override
      public void close() {
        buckets.forEach(Rows::close);
      }
    };
  }

  @Override
  public void explain(Explanation explanation) {
    List<String> lines = description.get();
    explanation.add(
        lines.get(0),
        () -> lines.stream().skip(1).forEach(line -> explanation.add(line, List.of())));
  }
}
