package basalt.bench.tpc;

import basalt.bench.tpc.GeneratedTable.Column;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.sql.Connection;
import java.util.List;
import java.util.Set;
import java.util.stream.StreamSupport;

/** TPC-H, with the data and the queries of Trino's generator. */
public record Tpch(double scale) implements Suite {
  /** The specification gives these a fixed size, which the generator does not tell. */
  private static final Set<String> FIXED_TEXTS =
      Set.of(
          ("c_phone c_mktsegment o_orderstatus o_orderpriority o_clerk l_returnflag l_linestatus"
                  + " l_shipinstruct l_shipmode p_mfgr p_brand p_container s_name s_phone n_name"
                  + " r_name")
              .split(" "));

  @Override
  public String name() {
    return "tpch-" + scale;
  }

  @Override
  public List<GeneratedTable> tables() {
    return TpchTable.getTables().stream().map(this::table).toList();
  }

  private GeneratedTable table(TpchTable<? extends TpchEntity> table) {
    List<Column> columns =
        table.getColumns().stream().map(one -> new Column(one.getColumnName(), type(one))).toList();
    List<String> key =
        switch (table.getTableName()) {
          case "lineitem" -> List.of("l_orderkey", "l_linenumber");
          case "partsupp" -> List.of("ps_partkey", "ps_suppkey");
          default -> List.of(columns.get(0).name());
        };
    Iterable<List<String>> rows =
        () ->
            StreamSupport.stream(table.createGenerator(scale, 1, 1).spliterator(), false)
                .map(row -> List.of(row.toLine().split("\\|")))
                .iterator();
    return new GeneratedTable(table.getTableName(), columns, key, rows);
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INTEGER";
      case DATE -> "DATE";
      case DOUBLE -> "DECIMAL(15,2)";
      case VARCHAR ->
          "%s(%d)"
              .formatted(
                  FIXED_TEXTS.contains(column.getColumnName()) ? "CHAR" : "VARCHAR",
                  column.getType().getPrecision().orElseThrow());
    };
  }

  @Override
  public int queryCount() {
    return 22;
  }

  @Override
  public Query query(int number, Connection loaded) {
    return Query.of(number, Resources.withoutComments("io/trino/tpch/queries/q" + number + ".sql"));
  }
}
