package basalt.sql.write;

import basalt.sql.catalog.Relation;
import basalt.sql.catalog.TableDef;
import basalt.sql.exec.Execution;
import basalt.sql.exec.Plan;
import basalt.sql.expr.Columns;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlError;
import basalt.sql.value.Unpacker;

/** The plan of a statement that writes to one table. */
public interface WritePlan {
  Relation relation();

  /** Returns the plan whose rows say what to change. */
  Plan source();

  /** Checks a row of the source, and appends all that {@link #apply} needs of it. */
  void record(Columns row, Execution execution, Packer out);

  void apply(Unpacker record, CommitWrites outbox);

  /** Refuses a table or view that takes no writes. */
  static Relation writable(Relation relation) {
    if (relation.table().origin() == TableDef.Origin.MAPPED_VIEW || relation.query().isPresent()) {
      throw SqlError.READ_ONLY.exception(
          "View %s is only for reading.%s",
          relation,
          relation.query().isPresent()
              ? ""
              : " To write to a table that exists, map it with CREATE TABLE.");
    }
    return relation;
  }
}
