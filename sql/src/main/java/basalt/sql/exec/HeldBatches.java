package basalt.sql.exec;

import basalt.sql.spill.Workspace;
import basalt.sql.vector.Batch;
import basalt.sql.vector.KeyTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The build side of a hash join, as far as memory holds it. */
final class HeldBatches implements AutoCloseable {
  /** The strings of a column lie in one array. */
  static final long MAX_BYTES = 1 << 30;

  /** All the rows, by their keys. */
  static final class Table {
    private final Batch rows;
    private final KeyTable keys;
    private final int[] firstOfKey;

    /** For each row, the next with its key, or -1. */
    final int[] following;

    private Table(Batch rows, KeyTable keys, List<int[]> numbers) {
      this.rows = rows;
      this.keys = keys;
      firstOfKey = new int[keys.size()];
      Arrays.fill(firstOfKey, -1);
      following = new int[numbers.stream().mapToInt(part -> part.length).sum()];
      int row = following.length;
      for (int part = numbers.size() - 1; part >= 0; part--) {
        int[] ofPart = numbers.get(part);
        for (int i = ofPart.length - 1; i >= 0; i--) {
          following[--row] = firstOfKey[ofPart[i]];
          firstOfKey[ofPart[i]] = row;
        }
      }
    }

    int size() {
      return following.length;
    }

    /** Returns them, and for an outer join a row of NULLs after the last. */
    Batch rows() {
      return rows;
    }

    boolean isUnique() {
      return firstOfKey.length == following.length;
    }

    /** Returns the first row with each key, or -1. */
    int[] find(Batch sought) {
      int[] found = keys.find(sought);
      for (int i = 0; i < found.length && !isUnique(); i++) {
        found[i] = found[i] < 0 ? -1 : firstOfKey[found[i]];
      }
      return found;
    }
  }

  private final Workspace.Claim claim;
  private final Batches input;
  private final List<Batch> parts = new ArrayList<>();
  private final @Nullable Table table;

  HeldBatches(JoinPlan.Side side, boolean endsInNulls, Execution execution) {
    claim = execution.workspace().claim();
    input = side.openKeyed(execution);
    table = read(side, endsInNulls, execution);
  }

  private @Nullable Table read(JoinPlan.Side side, boolean endsInNulls, Execution execution) {
    int[] keyColumns = side.keyColumns();
    KeyTable keys = new KeyTable(keyColumns.length);
    List<int[]> numbers = new ArrayList<>();
    long bytes = 0;
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      execution.tick(batch.size());
      Batch part = batch.compact();
      parts.add(part);
      numbers.add(keys.add(part.columns(keyColumns)));
      // Putting the parts together copies them.
      bytes += 2 * part.memoryBytes() + 3L * Integer.BYTES * part.size();
      if (!claim.holds(bytes + keys.memoryBytes()) || bytes > MAX_BYTES) {
        claim.release();
        return null;
      }
    }
    input.close();
    int width = Math.max(side.plan().width(), Arrays.stream(keyColumns).max().orElse(-1) + 1);
    if (endsInNulls) {
      parts.add(Batch.ofNulls(1, width));
    }
    Table whole = new Table(Batch.concat(parts, width), keys, numbers);
    parts.clear();
    claim.holds(bytes - whole.rows.memoryBytes() + keys.memoryBytes());
    return whole;
  }

  /** Returns null if there was no room for it. */
  @Nullable Table table() {
    return table;
  }

  /** Returns all rows, if there is no table. */
  Batches unheld() {
    Batches all = Batches.startingWith(parts, input);
    parts.clear();
    return all;
  }

  @Override
  public void close() {
    claim.release();
  }
}
