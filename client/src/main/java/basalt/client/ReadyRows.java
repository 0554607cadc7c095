package basalt.client;

import basalt.api.Row;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;

/** What one fetch brings: single rows, around a run that is passed on without being decoded. */
final class ReadyRows extends AbstractList<Row> implements RandomAccess {
  private final List<Row> singles = new ArrayList<>();
  private List<Row> run = List.of();
  private int runStart;

  @Override
  public boolean add(Row row) {
    return singles.add(row);
  }

  /** At most once. */
  void addRun(List<Row> rows) {
    run = rows;
    runStart = singles.size();
  }

  @Override
  public Row get(int index) {
    if (index < runStart) {
      return singles.get(index);
    }
    return index < runStart + run.size()
        ? run.get(index - runStart)
        : singles.get(index - run.size());
  }

  @Override
  public int size() {
    return singles.size() + run.size();
  }
}
