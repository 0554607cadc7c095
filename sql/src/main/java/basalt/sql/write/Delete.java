package basalt.sql.write;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.Write;
import basalt.sql.access.TableRead;
import basalt.sql.bind.Compilation;
import basalt.sql.bind.Context;
import basalt.sql.bind.QueryBinder;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Relation;
import basalt.sql.exec.Execution;
import basalt.sql.exec.Plan;
import basalt.sql.expr.Columns;
import basalt.sql.syntax.Statement;
import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import java.util.List;
import java.util.stream.Stream;

/** DELETE, whose source gives raw row keys. */
public record Delete(Relation relation, Plan source) implements WritePlan {
  public static Delete of(Statement.Delete statement, Compilation compilation, String schema) {
    Relation relation = WritePlan.writable(statement.table(), compilation, schema);
    return new Delete(
        relation,
        compilation
            .planner()
            .plan(QueryBinder.keys(new Context(compilation, statement.rows(), schema)).rows(), 1));
  }

  /** Returns the keys that it names in full, which need no read to be found. */
  Stream<Bytes> namedKeys(Execution execution) {
    return source instanceof TableRead read ? read.namedKeys(execution) : Stream.empty();
  }

  @Override
  public void record(Columns row, Execution execution, Packer out) {
    out.bytes(Bytes.wrap(row.get(0).toBytes()));
  }

  @Override
  public RowChange change(Bytes key, Unpacker record) {
    return new RowChange(relation, key, Write.of(Mutation.delete(key).build()), null);
  }

  @Override
  public List<ColumnDef> cells() {
    return List.of();
  }

  @Override
  public String toString() {
    return "DELETE FROM " + relation;
  }
}
