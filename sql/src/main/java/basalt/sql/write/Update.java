package basalt.sql.write;

import basalt.api.Bytes;
import basalt.sql.access.TableRead;
import basalt.sql.bind.Compilation;
import basalt.sql.bind.Context;
import basalt.sql.bind.Query;
import basalt.sql.bind.QueryBinder;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Relation;
import basalt.sql.exec.Execution;
import basalt.sql.exec.Plan;
import basalt.sql.expr.Columns;
import basalt.sql.syntax.Statement;
import basalt.sql.value.Packer;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Unpacker;
import java.util.List;

/** UPDATE, whose source gives each row's raw key, and then its new values. */
public record Update(
    Relation relation, Plan source, List<ColumnDef> cells, List<SqlType> sourceTypes)
    implements WritePlan {
  public static Update of(Statement.Update statement, Compilation compilation, String schema) {
    Relation relation = WritePlan.writable(statement.table(), compilation, schema);
    List<ColumnDef> cells =
        WritePlan.settable(
            relation,
            statement.columns(),
            Upsert.constants(relation, compilation).keySet(),
            "UPDATE");
    Query query = QueryBinder.keys(new Context(compilation, statement.rows(), schema));
    List<SqlType> types = query.columns().stream().skip(1).map(ResultColumn::type).toList();
    if (types.size() != cells.size()) {
      throw SqlError.SYNTAX.exception("SET takes one value for each column, not a star.");
    }
    for (int i = 0; i < cells.size(); i++) {
      cells.get(i).requireTakes(types.get(i));
    }
    Plan source = compilation.planner().plan(query.rows(), 1 + cells.size());
    for (int i = 0; i < cells.size() && source instanceof TableRead read; i++) {
      compilation.parameters().expect(read.outputs().get(1 + i), cells.get(i).type());
    }
    return new Update(relation, source, cells, types);
  }

  @Override
  public void record(Columns row, Execution execution, Packer out) {
    out.bytes(Bytes.wrap(row.get(0).toBytes()));
    for (int i = 0; i < cells.size(); i++) {
      ColumnDef column = cells.get(i);
      out.bytes(StoredValues.encode(column.fit(row.get(1 + i), sourceTypes.get(i)), column.type()));
    }
  }

  @Override
  public RowChange change(Bytes key, Unpacker record) {
    return new RowChange(
        relation,
        key,
        RowChange.setting(relation, key, cells, column -> record.bytes(), true),
        null);
  }

  @Override
  public String toString() {
    return "UPDATE " + relation;
  }
}
