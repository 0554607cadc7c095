package basalt.sql.write;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.sql.bind.Compilation;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.TableDef;
import basalt.sql.exec.Execution;
import basalt.sql.exec.Plan;
import basalt.sql.expr.Columns;
import basalt.sql.system.Listings;
import basalt.sql.value.Packer;
import basalt.sql.value.Refusal;
import basalt.sql.value.Unpacker;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The plan of a statement that writes to one table. */
public interface WritePlan {
  Relation relation();

  /** Returns the plan whose rows say what to change. */
  Plan source();

  /** Checks a row of the source, and appends its key and then all that {@link #change} needs. */
  void record(Columns row, Execution execution, Packer out);

  RowChange change(Bytes key, Unpacker record);

  /** Returns the columns whose cells it may write. */
  List<ColumnDef> cells();

  /** Returns the columns that a clause sets, and refuses those that it cannot. */
  static List<ColumnDef> settable(
      Relation relation, List<List<String>> names, Set<ColumnDef> fixed, String clause) {
    Set<ColumnDef> columns = new LinkedHashSet<>();
    for (List<String> name : names) {
      ColumnDef column = relation.column(name);
      if (column.isKey() || fixed.contains(column) || !columns.add(column)) {
        throw (columns.contains(column) ? Refusal.COLUMN_SET_TWICE : Refusal.KEY_UPDATED)
            .exception(
                "%s cannot set %s: it is part of the primary key, or fixed by the view, or set"
                    + " already.",
                clause, column.name());
      }
    }
    return List.copyOf(columns);
  }

  /** Refuses a table or view that takes no writes. */
  static Relation writable(List<String> names, Compilation compilation, String schema) {
    TableName name = Names.table(names, schema);
    if (Listings.has(name)) {
      throw Refusal.READ_ONLY_TABLE.exception("%s is only for reading.", Names.print(name));
    }
    Relation relation = compilation.relation(name);
    if (relation.table().origin() == TableDef.Origin.MAPPED_VIEW || relation.query().isPresent()) {
      throw Refusal.READ_ONLY_TABLE.exception(
          "View %s is only for reading.%s",
          relation,
          relation.query().isPresent()
              ? ""
              : " To write to a table that exists, map it with CREATE TABLE.");
    }
    return relation;
  }
}
