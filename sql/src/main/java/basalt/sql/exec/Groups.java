package basalt.sql.exec;

import basalt.sql.expr.Accumulator;
import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Columns;
import basalt.sql.expr.Evaluator;
import basalt.sql.spill.RecordSorter;
import basalt.sql.spill.Workspace;
import basalt.sql.value.KeyIndex;
import basalt.sql.value.Packer;
import basalt.sql.value.SortKeys;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hash table of groups. When memory is short, its partial results move to a sorter, and are
 * combined as they come back.
 */
final class Groups implements Rows {
  private static final int VALUE_BYTES = 64;

  private final GroupPlan plan;
  private final Execution execution;
  private final Evaluator[] keys;
  private final Evaluator[] arguments;
  private final Accumulator[] accumulators;
  private final Workspace.Claim claim;
  private final RecordSorter sorter;
  private final Packer key = new Packer();
  private final Value[] keyValues;

  /** Each group's keys and then its states. */
  private final List<Value[]> groups = new ArrayList<>();

  private KeyIndex index = new KeyIndex();
  private long groupBytes;
  private Value[] current;
  private int position;
  private RecordSorter.@Nullable Sorted sorted;
  private boolean hasPending;

  Groups(GroupPlan plan, Execution execution) {
    this.plan = plan;
    this.execution = execution;
    keys = Evaluator.compile(plan.keys(), execution);
    arguments =
        Evaluator.compile(plan.aggregates().stream().map(Aggregate::argument).toList(), execution);
    accumulators =
        plan.aggregates().stream().map(Aggregate::accumulator).toArray(Accumulator[]::new);
    claim = execution.workspace().claim();
    sorter = new RecordSorter(execution.workspace());
    keyValues = new Value[keys.length];
    Arrays.fill(keyValues, Value.NULL);
    current = newGroup();
  }

  void add(Columns row) {
    execution.tick();
    Value[] group = keys.length == 0 ? current : groupOf(row);
    for (int i = 0; i < accumulators.length; i++) {
      Value state = group[keys.length + i];
      int before = state.length;
      accumulators[i].add(state, arguments[i].evaluate(row));
      groupBytes += state.length - before;
    }
    if (keys.length > 0 && !claim.holds(groupBytes + index.memoryBytes()) && !plan.partial()) {
      moveToSorter();
    }
  }

  private Value[] groupOf(Columns row) {
    key.clear();
    for (int i = 0; i < keys.length; i++) {
      keyValues[i] = keys[i].evaluate(row);
      SortKeys.append(keyValues[i], key);
    }
    int number = index.add(key);
    if (number == groups.size()) {
      groups.add(newGroup());
      groupBytes += (long) VALUE_BYTES * plan.width() + key.size();
    }
    return groups.get(number);
  }

  private Value[] newGroup() {
    Value[] group = new Value[plan.width()];
    Arrays.setAll(
        group,
        i ->
            i < keys.length
                ? keyValues[i].copy()
                : accumulators[i - keys.length].reset(new Value()));
    return group;
  }

  private void moveToSorter() {
    claim.release();
    for (int number = 0; number < groups.size(); number++) {
      index.copyKey(number, key.clear());
      int keyLength = key.size();
      // The sorter has a copy from here on.
      for (Value value : groups.set(number, current)) {
        key.value(value);
      }
      sorter.add(key, keyLength);
    }
    groups.clear();
    index = new KeyIndex();
    groupBytes = 0;
  }

  Rows finish() {
    if (keys.length == 0) {
      groups.add(current);
    } else if (!plan.partial()) {
      moveToSorter();
      sorted = sorter.sorted();
      hasPending = sorted.next();
    }
    return this;
  }

  @Override
  public boolean next() {
    if (sorted == null) {
      if (position == groups.size()) {
        return false;
      }
      current = groups.get(position++);
      return true;
    }
    if (!hasPending) {
      return false;
    }
    Unpacker first = sorted.payload();
    for (Value value : current) {
      first.value(value);
    }
    for (hasPending = sorted.next(); hasPending && !sorted.isNewKey(); hasPending = sorted.next()) {
      Unpacker more = sorted.payload();
      for (int i = 0; i < current.length; i++) {
        Value value = more.value();
        if (i >= keys.length) {
          accumulators[i - keys.length].combiner().add(current[i], value);
        }
      }
    }
    return true;
  }

  @Override
  public Value get(int column) {
    return current[column];
  }

  @Override
  public void close() {
    sorter.close();
    claim.release();
  }
}
