package basalt.sql.access;

import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.index.IndexSchema;
import basalt.sql.exec.Execution;
import basalt.sql.exec.Explanation;
import basalt.sql.exec.Plan;
import basalt.sql.exec.Rows;
import basalt.sql.region.StoredRow;
import basalt.sql.spill.PageMemory.Account.Hold;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rows that the client's own calls fetch, with the columns of a {@link StoredRow}. */
record FetchPlan(TableSource source, BitSet needed, Fetch fetch, Supplier<String> description)
    implements Plan {

  static final long PAGE_BYTES = 1 << 20;

  /** Some rows, a page at a time. */
  interface Fetch {
    Pages start(TableName table, Execution execution);
  }

  /** Ends with an empty page. */
  interface Pages {
    List<Row> next();

    /** Returns the memory to set aside before the first page is read. */
    default long likelyBytes() {
      return PAGE_BYTES;
    }

    default void close() {}
  }

  static Fetch scanning(Function<Table, RowScanner> scan) {
    return (table, execution) -> {
      RowScanner scanner = scan.apply(execution.view().table(table));
      return new Pages() {
        @Override
        public List<Row> next() {
          return execution.await(scanner.nextPage());
        }

        @Override
        public void close() {
          scanner.close();
        }
      };
    };
  }

  static FetchPlan ofAllRows(TableSource source, BitSet needed) {
    return new FetchPlan(
        source,
        needed,
        scanning(table -> table.scan(Scan.ALL)),
        () -> "FETCH ALL ROWS OF " + source.relation);
  }

  /** Returns some columns, and the marker that shows that a row exists. */
  static Selection selectionOfRow(TableSource source, BitSet needed) {
    List<IndexSchema.Column> cells = source.cells(needed);
    cells.add(source.relation.table().marker());
    return select(cells);
  }

  static FetchPlan ofKeys(
      TableSource source, BitSet needed, List<KeyRange> points, Selection selection) {
    Fetch fetch = (table, execution) -> new PointPages(table, points, selection, execution);
    return new FetchPlan(
        source,
        needed,
        fetch,
        () ->
            "POINT LOOKUP ON %d KEY%s OVER %s"
                .formatted(points.size(), points.size() == 1 ? "" : "S", source.relation));
  }

  static Selection select(List<IndexSchema.Column> cells) {
    Selection.Builder selection = Selection.builder();
    cells.forEach(cell -> selection.column(cell.family(), cell.qualifier()));
    return selection.build();
  }

  static <T> List<T> inOrder(List<T> items, boolean reversed) {
    List<T> ordered = new ArrayList<>(items);
    if (reversed) {
      Collections.reverse(ordered);
    }
    return ordered;
  }

  @Override
  public int width() {
    return source.relation.columns().size() + 1;
  }

  @Override
  public Rows open(Execution execution) {

    StoredRow row = new StoredRow(source.relation.columns(), source.relation.key(), needed);

    return new Rows() {
      private @Nullable Pages pages;
      private Iterator<Row> page = Collections.emptyIterator();
      private Hold hold = execution.reservePage(0);
      private long pageBytes;

      private void readPage() {
        if (pages == null) {
          pages = fetch.start(source.relation.stored(), execution);
          pageBytes = pages.likelyBytes();
        }
        page = Collections.emptyIterator();
        hold.release();
        hold = execution.reservePage(pageBytes);
        List<Row> rows = pages.next();
        pageBytes = Row.heapBytes(rows);
        hold.resize(pageBytes);
        execution.expectRows(pageBytes, rows.size());
        page = rows.iterator();
      }

      @Override
      public boolean next() {
        if (!page.hasNext()) {
          readPage();
        }
        if (!page.hasNext()) {
          return false;
        }
        row.pointAt(page.next());
        return true;
      }

      @Override
      public Value get(int index) {
        return row.get(index);
      }

      @Override
      public void close() {
        hold.release();
        if (pages != null) {
          pages.close();
        }
      }
    };
  }

  @Override
  public void explain(Explanation explanation) {
    explanation.add(description.get(), List.of());
  }
}
