package basalt.bench;

import static basalt.bench.TpccRandom.CUSTOMERS;

import basalt.bench.SqlSession.Values;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** TPC-C's twelve conditions of consistency, by its clause 3.3.2, and one for the stock. */
final class TpccConditions {
  /** Each query gives keys, and then an amount. Both must have the same total for every key. */
  private record Condition(String name, String left, String right) {}

  private static final String WAREHOUSE_TAKINGS = "SELECT w_id, w_ytd FROM warehouse";
  private static final String LAST_ORDERS = "SELECT d_w_id, d_id, d_next_o_id - 1 FROM district";
  private static final String DELIVERED_AMOUNTS =
      "SELECT o_w_id, o_d_id, o_c_id, ol_amount FROM orders JOIN order_line ON ol_w_id = o_w_id AND"
          + " ol_d_id = o_d_id AND ol_o_id = o_id WHERE ol_delivery_d IS NOT NULL AND ol_amount <>"
          + " 0";

  private static final List<Condition> ALL =
      List.of(
          new Condition("1", WAREHOUSE_TAKINGS, "SELECT d_w_id, d_ytd FROM district"),
          new Condition(
              "2, of orders",
              LAST_ORDERS,
              "SELECT o_w_id, o_d_id, MAX(o_id) FROM orders GROUP BY o_w_id, o_d_id"),
          new Condition(
              "2, of new orders",
              LAST_ORDERS,
              "SELECT no_w_id, no_d_id, MAX(no_o_id) FROM new_order GROUP BY no_w_id, no_d_id"),
          new Condition(
              "3",
              "SELECT no_w_id, no_d_id, MAX(no_o_id) - MIN(no_o_id) + 1 FROM new_order GROUP BY"
                  + " no_w_id, no_d_id",
              "SELECT no_w_id, no_d_id, 1 FROM new_order"),
          new Condition(
              "6, and so 4",
              "SELECT o_w_id, o_d_id, o_id, o_ol_cnt FROM orders",
              "SELECT ol_w_id, ol_d_id, ol_o_id, COUNT(*) FROM order_line GROUP BY ol_w_id,"
                  + " ol_d_id, ol_o_id"),
          new Condition(
              "5",
              "SELECT o_w_id, o_d_id, o_id, 1 FROM orders WHERE o_carrier_id IS NULL",
              "SELECT no_w_id, no_d_id, no_o_id, 1 FROM new_order"),
          new Condition(
              "7",
              "SELECT o_w_id, o_d_id, o_id, o_ol_cnt FROM orders WHERE o_carrier_id IS NULL",
              "SELECT ol_w_id, ol_d_id, ol_o_id, COUNT(*) FROM order_line WHERE ol_delivery_d IS"
                  + " NULL GROUP BY ol_w_id, ol_d_id, ol_o_id"),
          new Condition(
              "8", WAREHOUSE_TAKINGS, "SELECT h_w_id, SUM(h_amount) FROM history GROUP BY h_w_id"),
          new Condition(
              "9",
              "SELECT d_w_id, d_id, d_ytd FROM district",
              "SELECT h_w_id, h_d_id, SUM(h_amount) FROM history GROUP BY h_w_id, h_d_id"),
          new Condition(
              "10",
              "SELECT c_w_id, c_d_id, c_id, c_balance FROM customer UNION ALL SELECT h_c_w_id,"
                  + " h_c_d_id, h_c_id, h_amount FROM history",
              DELIVERED_AMOUNTS),
          // As written, it holds only until the first delivery. So these are counted in.
          new Condition(
              "11",
              "SELECT o_w_id, o_d_id, COUNT(*) - "
                  + TpccLoad.DELIVERED
                  + " FROM orders GROUP BY o_w_id, o_d_id",
              "SELECT no_w_id, no_d_id, 1 FROM new_order UNION ALL SELECT c_w_id, c_d_id,"
                  + " c_delivery_cnt FROM customer"),
          new Condition(
              "12",
              "SELECT c_w_id, c_d_id, c_id, c_balance + c_ytd_payment FROM customer",
              DELIVERED_AMOUNTS),
          new Condition(
              "of the stock",
              "SELECT s_w_id, s_i_id, s_ytd FROM stock WHERE s_ytd <> 0",
              "SELECT ol_supply_w_id, ol_i_id, ol_quantity FROM order_line WHERE ol_o_id > "
                  + CUSTOMERS));

  private TpccConditions() {}

  static void check(SqlSession session) throws SQLException {
    for (Condition condition : ALL) {
      Map<List<Integer>, BigDecimal> gaps = new HashMap<>();
      addUp(session.query(condition.left), BigDecimal.ONE, gaps);
      addUp(session.query(condition.right), BigDecimal.ONE.negate(), gaps);
      Meter.check(!gaps.isEmpty(), "TPC-C's condition " + condition.name + " meets no rows");
      gaps.values().removeIf(gap -> gap.signum() == 0);
      Meter.check(
          gaps.isEmpty(),
          "TPC-C's condition "
              + condition.name
              + " is off by "
              + gaps.entrySet().stream().limit(5).toList());
    }
  }

  private static void addUp(
      List<Values> rows, BigDecimal sign, Map<List<Integer>, BigDecimal> totals) {
    for (Values row : rows) {
      int last = row.all().size() - 1;
      totals.merge(
          IntStream.range(0, last).mapToObj(row::integer).toList(),
          row.decimal(last).multiply(sign),
          BigDecimal::add);
    }
  }
}
