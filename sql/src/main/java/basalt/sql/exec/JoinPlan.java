package basalt.sql.exec;

import basalt.sql.expr.Comparing;
import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Ordering;
import basalt.sql.spill.KeyedRecords;
import basalt.sql.value.Packer;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A hash join. Its columns are the probe's, then the build's. With no keys it compares all pairs.
 *
 * @param residual what a pair must satisfy besides equal keys
 * @param wanted for each key, where to leave the build's values for the probe to use
 */
public record JoinPlan(Side probe, Side build, Expr residual, List<WantedValues> wanted)
    implements Plan {
  /**
   * One input.
   *
   * @param kept whether its rows that match nothing come out too, beside NULLs
   */
  public record Side(Plan plan, List<Expr> keys, boolean kept) {}

  /** Lets the probe read only the keys that the build turns out to have, if it can. */
  public static JoinPlan of(Side probe, Side build, Expr residual) {
    Plan narrowed = probe.plan();
    List<WantedValues> wanted = new ArrayList<>();
    for (Expr key : probe.kept() ? List.<Expr>of() : probe.keys()) {
      WantedValues values = new WantedValues();
      wanted.add(values);
      narrowed =
          key instanceof Expr.Column column ? narrowed.wanting(column.index(), values) : narrowed;
    }
    return new JoinPlan(new Side(narrowed, probe.keys(), probe.kept()), build, residual, wanted);
  }

  @Override
  public int width() {
    return probe.plan().width() + build.plan().width();
  }

  @Override
  public Rows open(Execution execution) {
    KeyedRecords built = build(execution);
    Plan probing = probe.plan();
    if (built.size() == 0 && !probe.kept()) {
      probing = new ValuesPlan(probing.width(), List.of());
    } else if (built.hasSpilled()) {
      probing =
          probing.sort(probe.keys().stream().map(Ordering::ascending).toList(), RowLimit.NONE);
    }
    return new Matches(probing.open(execution), built, execution);
  }

  private KeyedRecords build(Execution execution) {
    KeyedRecords built = new KeyedRecords(execution.workspace());
    Evaluator[] keys = Evaluator.compile(build.keys(), execution);
    List<List<Value>> seen = wanted.stream().<List<Value>>map(values -> new ArrayList<>()).toList();
    boolean collects = !wanted.isEmpty();
    long collectedBytes = 0;
    Packer key = new Packer();
    Packer payload = new Packer();
    try (Rows rows = build.plan().open(execution)) {
      while (rows.next()) {
        execution.tick();
        if (Evaluator.appendKey(keys, rows, key.clear()) || build.kept()) {
          built.add(key, PackedColumns.pack(rows, build.plan().width(), payload.clear()));
          collectedBytes += key.size();
          collects =
              collects && seen.get(0).size() < WantedValues.MAX_VALUES && collectedBytes < 2 << 20;
          for (int i = 0; collects && i < keys.length; i++) {
            seen.get(i).add(keys[i].evaluate(rows).copy());
          }
        }
      }
    }
    built.seal();
    for (int i = 0; i < wanted.size(); i++) {
      execution.wanted.remove(wanted.get(i));
      if (collects) {
        execution.wanted.put(wanted.get(i), seen.get(i));
      }
    }
    return built;
  }

  @Override
  public void explain(Explanation explanation) {
    String kind =
        probe.kept() && build.kept()
            ? "FULL "
            : probe.kept() ? "LEFT " : build.kept() ? "RIGHT " : "";
    List<Expr> conditions = new ArrayList<>();
    for (int i = 0; i < probe.keys().size(); i++) {
      conditions.add(Comparing.EQUAL.of(probe.keys().get(i), build.keys().get(i)));
    }
    conditions.add(residual);
    explanation.add(
        kind
            + (probe.keys().isEmpty() ? "LOOP" : "HASH")
            + " JOIN ON "
            + Logic.all(conditions)
            + ", holding the second",
        conditions,
        probe.plan(),
        build.plan());
  }

  private final class Matches extends ForwardingRows {
    private final KeyedRecords built;
    private final Execution execution;
    private final Evaluator[] keys;
    private final Evaluator test;
    private final int probeWidth = probe.plan().width();
    private final PackedColumns builtRow = new PackedColumns(build.plan().width());
    private final Packer key = new Packer();
    private final BitSet matched = new BitSet();
    private int candidate = -1;
    private boolean owesProbeRow;
    private boolean hasBuiltRow;
    private boolean isProbeDone;

    Matches(Rows probeRows, KeyedRecords built, Execution execution) {
      super(probeRows);
      this.built = built;
      this.execution = execution;
      this.keys = Evaluator.compile(probe.keys(), execution);
      this.test = residual.compile(execution);
    }

    @Override
    public boolean next() {
      hasBuiltRow = true;
      while (!isProbeDone) {
        execution.tick();
        if (candidate >= 0) {
          int position = candidate;
          builtRow.read(built.payload(position));
          candidate = built.findAfter(position, key);
          if (test.evaluate(this).isTrue()) {
            owesProbeRow = false;
            matched.set(position, build.kept());
            return true;
          }
        } else if (owesProbeRow) {
          owesProbeRow = false;
          hasBuiltRow = false;
          return true;
        } else if (input.next()) {
          candidate = Evaluator.appendKey(keys, input, key.clear()) ? built.find(key) : -1;
          owesProbeRow = probe.kept();
        } else {
          isProbeDone = true;
        }
      }
      candidate = matched.nextClearBit(candidate + 1);
      if (!build.kept() || candidate >= built.size()) {
        return false;
      }
      builtRow.read(built.payload(candidate));
      return true;
    }

    @Override
    public Value get(int index) {
      if (index < probeWidth) {
        return isProbeDone ? Value.NULL : input.get(index);
      }
      return hasBuiltRow ? builtRow.get(index - probeWidth) : Value.NULL;
    }

    @Override
    public void close() {
      super.close();
      built.close();
    }
  }
}
