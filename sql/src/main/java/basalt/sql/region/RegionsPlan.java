package basalt.sql.region;

import static java.util.Objects.requireNonNull;

import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Selection;
import basalt.api.Shard;
import basalt.api.TableName;
import basalt.api.schema.TableSchema;
import basalt.sql.exec.Execution;
import basalt.sql.exec.Explanation;
import basalt.sql.exec.ForwardingRows;
import basalt.sql.exec.Plan;
import basalt.sql.exec.Rows;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Value;
import java.util.Comparator;
import java.util.List;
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
    implements Plan {
  private static final int MAX_CALLS = 16;
  private static final int PAGE_BYTES = 128 << 10;

  @Override
  public int width() {
    return fragment.width();
  }

  /** If the table was replaced by one that is salted otherwise, the first call finds that out. */
  @Override
  public Rows open(Execution execution) {
    try {
      return ForwardingRows.started(ask(execution));
    } catch (SqlFailure e) {
      if (!e.isFrom(ErrorCode.WRONG_REGION)) {
        throw e;
      }
      return ask(execution);
    }
  }

  private Rows ask(Execution execution) {
    TableName name = table.name();
    KeyRange span = new KeyRange(ranges.get(0).start(), ranges.get(ranges.size() - 1).end());
    List<Shard> shards = execution.view().plain(name).shards(span);
    // Taken once, so that a result does not show what its session writes while reading it.
    Selection view = execution.view().selection(name, span);
    if (table.saltBuckets() <= 1 || !fragment.streams()) {
      return new ShardRows(name, view, fragment, shards, ranges, MAX_CALLS, PAGE_BYTES, execution);
    }
    Fragment keyed = fragment.withKey();
    int pageBytes = Math.min(PAGE_BYTES, MAX_CALLS * PAGE_BYTES / table.saltBuckets());
    return merge(
        shards.stream().collect(Collectors.groupingBy(Shard::bucket)).values().stream()
            .<Rows>map(
                bucket -> new ShardRows(name, view, keyed, bucket, ranges, 1, pageBytes, execution))
            .toList());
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
