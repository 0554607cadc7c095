package basalt.sql.access;

import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Change;
import basalt.api.ChangePosition;
import basalt.api.ChangeReader;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.Table;
import basalt.api.schema.ChangeStream;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Relation;
import basalt.sql.exec.Execution;
import basalt.sql.exec.Explanation;
import basalt.sql.exec.FilterPlan;
import basalt.sql.exec.Plan;
import basalt.sql.exec.Rows;
import basalt.sql.expr.Columns;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.region.StoredRow;
import basalt.sql.value.JsonValues;
import basalt.sql.value.Value;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a CDC, one for each change of a row: the fields of its key, the change as JSON, and
 * its time. They end at the time of the query.
 *
 * @param since a time before which no row can matter, or NULL
 */
public record ChangesPlan(Relation table, long startMillis, Expr since) implements Plan {
  private static final JsonFactory JSON = new JsonFactory();
  private static final Duration POLL = Duration.ofMillis(20);

  /** So that the oldest changes do not expire between asking and reading. */
  private static final Duration MARGIN = Duration.ofSeconds(1);

  public static List<ColumnDef> fieldsOf(Relation table) {
    return table.key().fields().stream().filter(table.visibleColumns()::contains).toList();
  }

  @Override
  public int width() {
    return fieldsOf(table).size() + 2;
  }

  @Override
  public Plan filter(Expr condition) {
    Expr bound =
        Logic.AND.split(condition).stream().flatMap(this::lowerBoundIn).findFirst().orElse(since);
    return condition.equals(Expr.Constant.TRUE)
        ? this
        : new FilterPlan(new ChangesPlan(table, startMillis, bound), condition);
  }

  private Stream<Expr> lowerBoundIn(Expr term) {
    return term instanceof Expr.Call call
            && call.operation() instanceof Comparing comparing
            && !comparing.ifLess
            && call.operand(0) instanceof Expr.Column column
            && column.index() == width() - 1
            && call.operand(1).isInvariant()
        ? Stream.of(call.operand(1))
        : Stream.empty();
  }

  @Override
  public Rows open(Execution execution) {
    Table stored = execution.view().plain(table.stored());
    ChangePosition end = stored.changePosition();
    long endMillis =
        end.partitions().stream()
            .mapToLong(partition -> partition.next().millis())
            .max()
            .orElseThrow();

    Value asked = since.compile(execution).evaluate(Columns.NONE);
    long oldest =
        Math.max(
            startMillis, endMillis - ChangeStream.retentionOf(table.schema()) + MARGIN.toMillis());
    ChangeReader reader =
        stored.changes(
            end.at(Instant.ofEpochMilli(asked.isNull() ? oldest : Math.max(oldest, asked.number))));
    BitSet all = new BitSet();
    all.set(0, table.columns().size());
    StoredRow row = new StoredRow(table.columns(), table.key(), all);
    int[] fields = fieldsOf(table).stream().mapToInt(table.columns()::indexOf).toArray();
    KeyRange keys = table.ownKeys();
    return new Rows() {
      private Iterator<Change> page = Collections.emptyIterator();
      private List<Cell> cells = List.of();
      private Change.@Nullable OfRow ahead;
      private final Value time = new Value();

      @Override
      public boolean next() {
        Change.OfRow change = ahead == null ? fetch() : ahead;
        if (change == null) {
          return false;
        }
        cells = change.cells();
        ahead = fetch();
        if (ahead != null && hasNullsOf(ahead, change)) {
          cells = Stream.concat(cells.stream(), ahead.cells().stream()).toList();
          ahead = null;
        }
        row.pointAt(
            new Row(
                change.row(),
                cells.stream()
                    .filter(cell -> cell.type() == CellType.PUT)
                    .sorted(Comparator.comparing(Cell::family).thenComparing(Cell::qualifier))
                    .toList()));
        time.setMoment(change.committedMillis(), 0);
        return true;
      }

      private Change.@Nullable OfRow fetch() {
        while (page.hasNext() || reader.position().completeBefore().toEpochMilli() <= endMillis) {
          if (!page.hasNext()) {
            execution.check();
            page = reader.poll(POLL).iterator();
          } else if (page.next() instanceof Change.OfRow change
              && change.committedMillis() <= endMillis
              && keys.contains(change.row())) {
            return change;
          }
        }
        return null;
      }

      @Override
      public Value get(int index) {
        return index < fields.length
            ? row.get(fields[index])
            : index == fields.length ? describe(cells, row) : time;
      }

      @Override
      public void close() {}
    };
  }

  /** An upsert writes its values in one change, and deletes the cells of its NULLs in the next. */
  private static boolean hasNullsOf(Change.OfRow next, Change.OfRow first) {
    return next.row().equals(first.row())
        && next.committedMillis() == first.committedMillis()
        && first.cells().stream().allMatch(put -> put.type() == CellType.PUT)
        && next.cells().stream()
            .allMatch(
                delete ->
                    delete.type() == CellType.DELETE_COLUMN
                        && first.cells().stream()
                            .noneMatch(
                                put ->
                                    put.family().equals(delete.family())
                                        && put.qualifier().equals(delete.qualifier())));
  }

  private Value describe(List<Cell> cells, StoredRow values) {
    boolean isDelete =
        cells.stream()
                .anyMatch(
                    cell ->
                        cell.type() == CellType.DELETE_FAMILY
                            && cell.family().equals(table.table().defaultFamily()))
            && cells.stream().noneMatch(cell -> cell.type() == CellType.PUT);
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json.writeStartObject();
      json.writeStringField("event_type", isDelete ? "delete" : "upsert");
      json.writeObjectFieldStart("change_image");
      for (int i = 0; i < table.columns().size() && !isDelete; i++) {
        ColumnDef column = table.columns().get(i);
        if (!column.isKey()
            && cells.stream()
                .anyMatch(
                    cell ->
                        cell.family().equals(column.family())
                            && (cell.type() == CellType.DELETE_FAMILY
                                || cell.qualifier().equals(column.qualifier())))) {
          json.writeFieldName(
              (column.family().equals(table.table().defaultFamily())
                      ? ""
                      : column.family().toText() + ".")
                  + column.name());
          JsonValues.write(values.get(i), column.type(), json);
        }
      }
      json.writeEndObject();
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Value.of(text.toString());
  }

  @Override
  public void explain(Explanation explanation) {
    explanation.add(
        "CHANGES OF " + table + (since.equals(Expr.Constant.NULL) ? "" : " SINCE " + since),
        List.of());
  }
}
