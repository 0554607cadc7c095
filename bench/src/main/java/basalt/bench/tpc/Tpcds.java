package basalt.bench.tpc;

import basalt.bench.tpc.GeneratedTable.Column;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** TPC-DS, with the data of Trino's generator and the query templates of Hydromatic's. */
public record Tpcds(double scale) implements Suite {
  private static final int DRAWS = 12;

  @Override
  public String name() {
    return "tpcds-" + scale;
  }

  @Override
  public List<GeneratedTable> tables() {
    return Table.getBaseTables().stream()
        .filter(table -> table != Table.DBGEN_VERSION)
        .map(this::table)
        .toList();
  }

  private GeneratedTable table(Table table) {
    List<Column> columns =
        Stream.of(table.getColumns())
            // The templates are of an earlier version, which had another name for this.
            .map(
                one ->
                    new Column(
                        one.getName().replace("review_date_sk", "review_date"),
                        type(one.getType())))
            .toList();
    List<String> key =
        switch (table) {
          case CATALOG_RETURNS -> List.of("cr_item_sk", "cr_order_number");
          case CATALOG_SALES -> List.of("cs_item_sk", "cs_order_number");
          case STORE_RETURNS -> List.of("sr_item_sk", "sr_ticket_number");
          case STORE_SALES -> List.of("ss_item_sk", "ss_ticket_number");
          case WEB_RETURNS -> List.of("wr_item_sk", "wr_order_number");
          case WEB_SALES -> List.of("ws_item_sk", "ws_order_number");
          case INVENTORY -> List.of("inv_date_sk", "inv_item_sk", "inv_warehouse_sk");
          default -> List.of(columns.get(0).name());
        };
    Session session = Session.getDefaultSession().withScale(scale).withTable(table);
    Iterable<List<String>> rows =
        () ->
            StreamSupport.stream(Results.constructResults(table, session).spliterator(), false)
                .map(withChildren -> withChildren.get(0))
                .iterator();
    return new GeneratedTable(table.getName(), columns, key, rows);
  }

  private static String type(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER, DATE, TIME -> type.getBase().name();
      case CHAR, VARCHAR -> "%s(%d)".formatted(type.getBase(), type.getPrecision().orElseThrow());
      case DECIMAL ->
          "DECIMAL(%d,%d)"
              .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
    };
  }

  @Override
  public int queryCount() {
    return 99;
  }

  /** An empty answer proves little, so parameters are drawn a few times to get another. */
  @Override
  public Query query(int number, Connection loaded) {
    Random random = new Random(number);
    Query query = draw(number, random);
    for (int i = 1; i < DRAWS && !selectsRows(query, loaded); i++) {
      query = draw(number, random);
    }
    return query;
  }

  private static boolean selectsRows(Query query, Connection loaded) {
    try {
      return query.run(loaded).stream().noneMatch(Answer::isBlank);
    } catch (SQLException e) {
      // Some divide by a count of none. Any other failure comes again when the query is timed.
      return false;
    }
  }

  private Query draw(int number, Random random) {
    String template = Resources.withoutComments("query_templates/query" + number + ".tpl");
    return Query.of(
        number,
        new QueryTemplate(template, scale, random)
            .fill()
            // DuckDB parses neither DB2's durations nor AT as a name.
            .replaceAll("(?i)([-+]) *(\\d+) +days\\b", "$1 INTERVAL '$2' DAY")
            .replace(") at,", ") \"at\","));
  }
}
