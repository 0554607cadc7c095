package basalt.sql.exec;

import basalt.sql.expr.Columns;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Ordering;
import basalt.sql.spill.RecordSorter;
import basalt.sql.value.Packer;
import basalt.sql.value.Value;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The rows in order. Those past the end of the cut may be left out.
 *
 * @param maySpill false in a region, where the input ends early instead
 */
public record SortPlan(Plan input, List<Ordering> order, RowLimit cut, boolean maySpill)
    implements Plan {
  @Override
  public int width() {
    return input.width();
  }

  @Override
  public Rows open(Execution execution) {
    int width = width();
    RecordSorter sorter = new RecordSorter(execution.workspace(), cut.end(execution), maySpill);
    // For the first few rows of many, the first term nearly always settles it.
    BiConsumer<Columns, Packer> firstTerm = Ordering.compile(order.subList(0, 1), execution);
    BiConsumer<Columns, Packer> otherTerms =
        Ordering.compile(order.subList(1, order.size()), execution);
    Packer entry = new Packer();
    try (Rows rows = execution.rows(input)) {
      while (rows.next()) {
        execution.tick();
        firstTerm.accept(rows, entry.clear());
        if (sorter.wants(entry)) {
          otherTerms.accept(rows, entry);
          int keyLength = entry.size();
          sorter.add(PackedColumns.pack(rows, width, entry), keyLength);
        }
      }
    }
    RecordSorter.Sorted sorted = sorter.sorted();
    PackedColumns row = new PackedColumns(width);
    return new Rows() {
      @Override
      public boolean next() {
        if (!sorted.next()) {
          return false;
        }
        row.read(sorted.payload());
        return true;
      }

      @Override
      public Value get(int index) {
        return row.get(index);
      }

      @Override
      public void close() {
        sorter.close();
      }
    };
  }

  @Override
  public void explain(Explanation explanation) {
    long end = cut.end(explanation.execution());
    explanation.add(
        (end == Long.MAX_VALUE ? "SORT BY " : "TOP " + end + " SORTED BY ") + Expr.list(order),
        Ordering.keys(order),
        input);
  }
}
