package basalt.sql.exec;

import basalt.sql.value.Value;
import basalt.sql.vector.Batch;
import basalt.sql.vector.KeyFilter;
import basalt.sql.vector.KeyTable;
import basalt.sql.vector.Positions;
import basalt.sql.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Names the keys that one side of a join had, for the other side to read only those. */
public final class WantedValues {
  /** The keys of one run. */
  public static final class Known {
    private final Vector values;
    private @Nullable KeyFilter filter;

    Known(Vector values) {
      this.values = values;
    }

    /** Returns them without repeats, unless they are more than so many. */
    public Optional<List<Value>> list(int most) {
      KeyTable seen = new KeyTable(1);
      List<Value> distinct = new ArrayList<>();
      Batches batches = Batches.of(Batch.of(values.size(), values), () -> {});
      long bytes = 0;
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        int[] firsts = Positions.ofFirsts(seen.add(batch), distinct.size());
        for (int i = 0; i < firsts.length && seen.size() <= most && bytes < MAX_LISTED_BYTES; i++) {
          Value value = batch.column(0).get(firsts[i], new Value());
          bytes += value.length;
          distinct.add(value);
        }
        if (distinct.size() < seen.size()) {
          return Optional.empty();
        }
      }
      return Optional.of(distinct);
    }

    public KeyFilter filter() {
      filter = filter == null ? KeyFilter.of(values) : filter;
      return filter;
    }
  }

  private static final int MAX_LISTED_BYTES = 2 << 20;

  /** Returns the values, unless there were too many or the join has not run. */
  public Optional<Known> in(Execution execution) {
    return Optional.ofNullable(execution.wanted.get(this));
  }
}
