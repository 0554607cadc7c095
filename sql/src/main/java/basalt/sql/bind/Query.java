package basalt.sql.bind;

import basalt.sql.exec.Plan;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Typing;
import basalt.sql.plan.Algebra;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import java.util.List;
import java.util.stream.IntStream;

/** A query's rows, and what its columns are called. */
public record Query(Algebra rows, List<ResultColumn> columns) {
  private static final int LIKELY_ROWS = 100;

  /** Returns the rows of a plan that reads no table's. */
  static Query given(Plan plan, List<ResultColumn> columns, Compilation compilation) {
    return given(plan, columns, LIKELY_ROWS, false, compilation);
  }

  /** Takes about how many they are, and whether they may differ from one opening to the next. */
  static Query given(
      Plan plan, List<ResultColumn> columns, int rows, boolean changes, Compilation compilation) {
    List<Expr.Column> outputs =
        columns.stream().map(column -> new Expr.Column(0, column.type(), column.label())).toList();
    return new Query(compilation.planner.given(plan, outputs, rows, changes), columns);
  }

  /** Returns it with columns of types that hold their values. */
  Algebra convertedTo(List<SqlType> types) {
    return rows.project(
        rows.columns().stream()
            .map(column -> Typing.convert(column, types.get(column.index())))
            .toList());
  }

  ColumnScope scope(List<String> range) {
    return new ColumnScope(
        rows.columns().stream()
            .map(
                column -> {
                  ResultColumn description = columns.get(column.index());
                  return Field.of(
                      range,
                      description,
                      new Expr.Column(column.index(), column.type(), description.label()));
                })
            .toList());
  }

  /** Gives the columns other names, if there are any. */
  Query renamed(List<String> names) {
    if (names.isEmpty()) {
      return this;
    }
    if (names.size() != columns.size()) {
      throw SqlError.INVALID.exception(
          "There are %d names for the %d columns of a query.", names.size(), columns.size());
    }
    return new Query(
        rows,
        IntStream.range(0, names.size())
            .mapToObj(i -> columns.get(i).labelled(names.get(i)))
            .toList());
  }
}
