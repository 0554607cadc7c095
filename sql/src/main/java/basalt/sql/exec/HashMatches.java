package basalt.sql.exec;

import basalt.sql.expr.Expr;
import basalt.sql.vector.Batch;
import basalt.sql.vector.Positions;
import basalt.sql.vector.Selections;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The rows of a hash join whose build side is in memory. Pairs come in the order of the probe. */
final class HashMatches implements Batches {
  private final Role probeRole;
  private final Role buildRole;
  private final Batches input;
  private final HeldBatches.Table table;
  private final Execution execution;
  private final Runnable onClose;
  private final int[] keyColumns;
  private final int[] probeColumns;
  private final Batch held;
  private final Selections.@Nullable Test residual;

  /** For each held row, if its role needs that. */
  private final boolean[] isMatched;

  private Batch probe = Batch.of(0);

  /** For each row of the probe, the next held row to pair it with, or -1. */
  private int[] candidates = Positions.NONE;

  private int position;
  private int lastMatchedProbe;
  private @Nullable Batches heldAlone;

  HashMatches(
      JoinPlan join,
      Batches input,
      HeldBatches.Table table,
      Execution execution,
      Runnable onClose) {
    this.input = input;
    this.table = table;
    this.execution = execution;
    this.onClose = onClose;
    probeRole = join.probe().role();
    buildRole = join.build().role();
    keyColumns = join.probe().keyColumns();
    probeColumns = Positions.range(0, join.probe().plan().width());
    held = table.rows().columns(Positions.range(0, join.build().plan().width()));
    residual =
        join.residual().equals(Expr.Constant.TRUE)
            ? null
            : Selections.compile(join.residual(), execution);
    isMatched = new boolean[buildRole.mayGiveAlone() ? table.size() : 0];
  }

  @Override
  public @Nullable Batch next() {
    while (heldAlone == null) {
      if (position < candidates.length) {
        Batch batch = probeRole.isTested() ? testProbe() : pair();
        if (batch.size() > 0) {
          return batch;
        }
      } else if (!readProbe()) {
        heldAlone =
            Batches.of(held.pick(Positions.where(isMatched, buildRole == Role.MATCHED)), () -> {});
      }
    }
    Batch alone = heldAlone.next();
    return alone == null || buildRole.isTested()
        ? alone
        : Batch.ofNulls(alone.size(), probeColumns.length).beside(alone);
  }

  private boolean readProbe() {
    Batch batch = input.next();
    if (batch == null) {
      return false;
    }
    execution.tick(batch.size());
    probe = batch.columns(probeColumns);
    candidates = table.find(batch.columns(keyColumns));
    position = 0;
    lastMatchedProbe = -1;
    if (buildRole.isTested() && residual == null) {
      markAll();
    }
    return true;
  }

  private void markAll() {
    for (; position < candidates.length; position++) {
      for (int row = candidates[position];
          row >= 0 && !isMatched[row];
          row = table.following[row]) {
        isMatched[row] = true;
      }
    }
  }

  /** Takes the next pairs. Each row of a kept probe ends with one for the row of NULLs. */
  private Batch pair() {
    boolean addsNulls = probeRole == Role.KEPT;
    int room =
        table.isUnique()
            ? Math.min(Batch.ROWS, (addsNulls ? 2 : 1) * candidates.length)
            : Batch.ROWS;
    int[] ofProbe = new int[room];
    int[] ofHeld = new int[room];
    int[] following = table.following;
    int count = 0;
    int row = position;
    while (count < room && row < candidates.length) {
      int candidate = buildRole.isTested() ? unmatchedFrom(candidates[row]) : candidates[row];
      ofProbe[count] = row;
      if (candidate >= 0) {
        ofHeld[count++] = candidate;
        candidates[row] = table.isUnique() ? -1 : following[candidate];
      } else {
        ofHeld[count] = table.size();
        count += addsNulls ? 1 : 0;
        row++;
      }
    }
    position = row;
    execution.tick(count);
    if (residual != null || addsNulls || isMatched.length > 0) {
      count =
          keepMatches(
              Positions.first(ofProbe, count), Positions.first(ofHeld, count), ofProbe, ofHeld);
    }
    return buildRole.isTested()
        ? Batch.of(0)
        : probe
            .pick(Positions.first(ofProbe, count))
            .beside(held.pick(Positions.first(ofHeld, count)));
  }

  /** Rows that have a match need no other, so it takes them out of their chain. */
  private int unmatchedFrom(int first) {
    int found = first;
    while (found >= 0 && isMatched[found]) {
      found = table.following[found];
    }
    for (int row = first; row != found; ) {
      int next = table.following[row];
      table.following[row] = found;
      row = next;
    }
    return found;
  }

  /** Puts the pairs that are to come out into two arrays, and returns how many they are. */
  private int keepMatches(int[] ofProbe, int[] ofHeld, int[] keptOfProbe, int[] keptOfHeld) {
    boolean[] matches = new boolean[ofProbe.length];
    for (int i = 0; i < matches.length; i++) {
      matches[i] = ofHeld[i] < table.size();
    }
    if (residual != null) {
      int[] tested = Positions.where(matches, true);
      Arrays.fill(matches, false);
      for (int passed : test(Positions.pick(ofProbe, tested), Positions.pick(ofHeld, tested))) {
        matches[tested[passed]] = true;
      }
    }
    int count = 0;
    for (int i = 0; i < matches.length; i++) {
      if (matches[i]) {
        lastMatchedProbe = ofProbe[i];
        if (isMatched.length > 0) {
          isMatched[ofHeld[i]] = true;
        }
      }
      if (matches[i] || (ofHeld[i] == table.size() && lastMatchedProbe != ofProbe[i])) {
        keptOfProbe[count] = ofProbe[i];
        keptOfHeld[count++] = ofHeld[i];
      }
    }
    return count;
  }

  private int[] test(int[] ofProbe, int[] ofHeld) {
    return residual == null || ofProbe.length == 0
        ? Positions.range(0, ofProbe.length)
        : residual.select(probe.pick(ofProbe).beside(held.pick(ofHeld)));
  }

  /** Each round tries more candidates of the rows that have no match yet. */
  private Batch testProbe() {
    boolean[] hasMatch = new boolean[candidates.length];
    int[] undecided = Positions.range(0, candidates.length);
    for (int tries = 1; undecided.length > 0; tries = Math.min(2 * tries, Batch.ROWS)) {
      int each = Math.max(1, Math.min(tries, Batch.ROWS / undecided.length));
      int[] ofProbe = new int[each * undecided.length];
      int[] ofHeld = new int[ofProbe.length];
      int count = 0;
      for (int row : undecided) {
        for (int i = 0; i < each && candidates[row] >= 0; i++) {
          ofProbe[count] = row;
          ofHeld[count++] = candidates[row];
          candidates[row] = residual == null ? -1 : table.following[candidates[row]];
        }
      }
      execution.tick(count);
      for (int passed : test(Positions.first(ofProbe, count), Positions.first(ofHeld, count))) {
        hasMatch[ofProbe[passed]] = true;
      }
      int left = 0;
      for (int row : undecided) {
        undecided[left] = row;
        left += !hasMatch[row] && candidates[row] >= 0 ? 1 : 0;
      }
      undecided = Positions.first(undecided, left);
    }
    position = candidates.length;
    return probe.keep(Positions.where(hasMatch, probeRole == Role.MATCHED));
  }

  @Override
  public void close() {
    input.close();
    onClose.run();
  }
}
