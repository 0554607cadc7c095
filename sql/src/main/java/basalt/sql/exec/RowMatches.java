package basalt.sql.exec;

import basalt.sql.expr.Columns;
import basalt.sql.expr.Evaluator;
import basalt.sql.value.Value;
import java.util.BitSet;

/** The rows of a join whose build side is {@link HeldRows}. */
final class RowMatches extends ForwardingRows {
  private final Role probeRole;
  private final Role buildRole;
  private final int shownOfProbe;
  private final HeldRows held;
  private final HeldRows.Search search;
  private final Evaluator residual;
  private final Columns pair;
  private final BitSet matched = new BitSet();
  private boolean isSearching;
  private boolean hasMatch;
  private boolean showsHeld;
  private boolean isProbeDone;

  RowMatches(JoinPlan join, Rows probe, HeldRows held, Execution execution) {
    super(probe);
    this.held = held;
    probeRole = join.probe().role();
    buildRole = join.build().role();
    shownOfProbe = join.probe().width();
    search = held.new Search();
    residual = join.residual().compile(execution);
    int probeWidth = join.probe().plan().width();
    pair = column -> column < probeWidth ? probe.get(column) : search.get(column - probeWidth);
  }

  @Override
  public boolean next() {
    showsHeld = true;
    while (!isProbeDone) {
      if (!isSearching) {
        startSearch();
      } else if ((hasMatch && probeRole.isTested()) || !search.next()) {
        isSearching = false;
        if (probeRole.givesAlone(hasMatch)) {
          showsHeld = false;
          return true;
        }
      } else if (!(buildRole.isTested() && matched.get(search.number()))
          && residual.evaluate(pair).isTrue()) {
        hasMatch = true;
        matched.set(search.number());
        if (!probeRole.isTested() && !buildRole.isTested()) {
          return true;
        }
      }
    }
    while (buildRole.mayGiveAlone() && search.nextOfAll()) {
      if (buildRole.givesAlone(matched.get(search.number()))) {
        return true;
      }
    }
    return false;
  }

  private void startSearch() {
    isSearching = input.next();
    isProbeDone = !isSearching;
    hasMatch = false;
    if (isSearching) {
      search.start(input);
    } else {
      search.startAll();
    }
  }

  @Override
  public Value get(int index) {
    if (index < shownOfProbe) {
      return isProbeDone ? Value.NULL : input.get(index);
    }
    return showsHeld ? search.get(index - shownOfProbe) : Value.NULL;
  }

  @Override
  public void close() {
    super.close();
    held.close();
  }
}
