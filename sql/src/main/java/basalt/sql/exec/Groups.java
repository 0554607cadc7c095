package basalt.sql.exec;

import basalt.sql.expr.Accumulator;
import basalt.sql.expr.Columns;
import basalt.sql.spill.RecordSorter;
import basalt.sql.spill.Workspace;
import basalt.sql.value.Packer;
import basalt.sql.value.SortKeys;
import basalt.sql.value.Value;
import basalt.sql.vector.Batch;
import basalt.sql.vector.BatchRow;
import basalt.sql.vector.KeyTable;
import basalt.sql.vector.Positions;
import basalt.sql.vector.Totals;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hash table of groups. Its input has the keys, and then an argument for each accumulator. When
 * memory is short, its partial results move to a sorter, and are combined as they come back.
 */
final class Groups {
  private final int keyCount;
  private final List<Accumulator> accumulators;
  private final int[] keyColumns;
  private final Execution execution;
  private final Workspace.Claim claim;
  private final List<Batch> keys = new ArrayList<>();
  private KeyTable table;
  private List<Totals> totals;
  private long keyBytes;
  private @Nullable RecordSorter spilled;

  private Groups(int keyCount, List<Accumulator> accumulators, Execution execution) {
    this.keyCount = keyCount;
    this.accumulators = accumulators;
    this.execution = execution;
    keyColumns = Positions.range(0, keyCount);
    claim = execution.workspace().claim();
    table = new KeyTable(keyCount);
    totals = accumulators.stream().map(Totals::new).toList();
  }

  /** For a region, which ends its input early instead of spilling. */
  static Batches partial(
      Batches input, int keyCount, List<Accumulator> accumulators, Execution execution) {
    Groups groups = new Groups(keyCount, accumulators, execution);
    groups.addAll(input, false);
    return Batches.of(groups.results(), groups.claim::release);
  }

  static Batches whole(
      Batches input,
      int keyCount,
      List<Accumulator> accumulators,
      boolean isOrdered,
      Execution execution) {
    Groups groups = new Groups(keyCount, accumulators, execution);
    groups.addAll(input, keyCount > 0);
    if (groups.spilled != null) {
      return new BatchesOfRows(groups.new Merged(groups.spill()), keyCount + accumulators.size());
    }
    Batch results = groups.results();
    return Batches.of(
        isOrdered && results.size() > 1 ? groups.sort(results) : results, groups.claim::release);
  }

  private void addAll(Batches input, boolean maySpill) {
    try (input) {
      for (Batch batch = input.next(); batch != null; batch = input.next()) {
        execution.tick(batch.size());
        long bytes = add(batch);
        if ((!claim.holds(bytes) || bytes > HeldBatches.MAX_BYTES) && maySpill) {
          spill();
        }
      }
    }
  }

  /** Returns the memory that it then needs. Putting the keys together at the end copies them. */
  private long add(Batch batch) {
    int known = table.size();
    int[] groups = table.add(batch);
    if (table.size() > known) {
      Batch added = batch.columns(keyColumns).keep(Positions.ofFirsts(groups, known)).compact();
      keys.add(added);
      keyBytes += added.memoryBytes();
    }
    long bytes = table.memoryBytes() + 2 * keyBytes;
    for (int i = 0; i < totals.size(); i++) {
      totals.get(i).add(groups, batch.column(keyCount + i), table.size());
      bytes += totals.get(i).memoryBytes();
    }
    return bytes;
  }

  private Batch results() {
    int count = keyCount == 0 ? 1 : table.size();
    return (keyCount == 0 ? Batch.of(1) : Batch.concat(keys, keyCount))
        .beside(Batch.of(count, totals.size(), i -> totals.get(i).results(count)));
  }

  private Packer keyOf(Columns row, Packer out) {
    out.clear();
    for (int column = 0; column < keyCount; column++) {
      SortKeys.append(row.get(column), out);
    }
    return out;
  }

  private Batch sort(Batch results) {
    BatchRow row = new BatchRow().in(results);
    Packer entry = new Packer();
    int[] order = new int[results.size()];
    try (RecordSorter sorter = new RecordSorter(execution.workspace())) {
      for (int i = 0; i < order.length; i++) {
        execution.tick();
        int keyLength = keyOf(row.at(i), entry).size();
        sorter.add(entry.count(i), keyLength);
      }
      RecordSorter.Sorted sorted = sorter.sorted();
      for (int i = 0; sorted.next(); i++) {
        order[i] = sorted.payload().count();
      }
    }
    return results.pick(order);
  }

  private RecordSorter spill() {
    RecordSorter sorter = spilled == null ? new RecordSorter(execution.workspace()) : spilled;
    spilled = sorter;
    Batch results = results();
    keys.clear();
    keyBytes = 0;
    table = new KeyTable(keyCount);
    totals = accumulators.stream().map(Totals::new).toList();
    claim.release();
    BatchRow row = new BatchRow().in(results);
    Packer entry = new Packer();
    for (int i = 0; i < results.size(); i++) {
      int keyLength = keyOf(row.at(i), entry).size();
      sorter.add(PackedColumns.pack(row, results.width(), entry), keyLength);
    }
    return sorter;
  }

  private final class Merged implements Rows {
    private final RecordSorter sorter;
    private final RecordSorter.Sorted sorted;
    private final PackedColumns current = new PackedColumns(keyCount + accumulators.size());
    private final PackedColumns more = new PackedColumns(keyCount + accumulators.size());
    private boolean hasPending;

    Merged(RecordSorter sorter) {
      this.sorter = sorter;
      sorted = sorter.sorted();
      hasPending = sorted.next();
    }

    @Override
    public boolean next() {
      if (!hasPending) {
        return false;
      }
      current.read(sorted.payload());
      for (hasPending = sorted.next();
          hasPending && !sorted.isNewKey();
          hasPending = sorted.next()) {
        more.read(sorted.payload());
        for (int i = 0; i < accumulators.size(); i++) {
          accumulators.get(i).combiner().add(current.get(keyCount + i), more.get(keyCount + i));
        }
      }
      return true;
    }

    @Override
    public Value get(int column) {
      return current.get(column);
    }

    @Override
    public void close() {
      sorter.close();
    }
  }
}
