package basalt.bench;

import static basalt.bench.TpccRandom.DISTRICTS;
import static basalt.bench.TpccRandom.ITEMS;
import static basalt.bench.TpccRandom.between;
import static basalt.bench.TpccRandom.chance;
import static basalt.bench.TpccRandom.decimal;

import basalt.bench.SqlSession.Values;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * TPC-C's five transactions, by its clauses 2.4 to 2.8, with no screen and no time to think. Each
 * method draws its inputs, and returns what to run until it has no conflict.
 */
record TpccTerminal(SqlSession session, int warehouse, int watchedDistrict, int warehouses) {
  private static final int CUSTOMER_DATA_LENGTH = 500;
  private static final int WATCHED_ORDERS = 20;
  private static final String DISTRICT = " WHERE d_w_id = ? AND d_id = ?";
  private static final String CUSTOMER = " WHERE c_w_id = ? AND c_d_id = ? AND c_id = ?";
  private static final String ORDER = " WHERE o_w_id = ? AND o_d_id = ? AND o_id = ?";
  private static final String LINES = " WHERE ol_w_id = ? AND ol_d_id = ? AND ol_o_id = ?";
  private static final String STOCK = " WHERE s_w_id = ? AND s_i_id = ?";

  private static final List<String> STOCK_QUERY_BY_DISTRICT =
      IntStream.rangeClosed(1, DISTRICTS)
          .mapToObj(
              district ->
                  "SELECT s_quantity, s_dist_"
                      + district
                      + ", s_data FROM stock"
                      + STOCK
                      + " FOR UPDATE")
          .toList();

  private record Wish(int supplier, int item, int quantity) {}

  /** A customer who gives either a last name or, with an empty one, a number. */
  private record Caller(int warehouse, int district, String name, int number) {
    static Caller of(int warehouse, int district) {
      return new Caller(
          warehouse, district, chance(60) ? TpccRandom.wantedName() : "", TpccRandom.customer());
    }
  }

  /** A mistyped order ends with an item that does not exist, and is rolled back. */
  SqlSession.Body newOrder(boolean isMistyped) {
    int district = between(1, DISTRICTS);
    int customer = TpccRandom.customer();
    // In the order of the keys, so that PostgreSQL has no deadlock to wait out.
    List<Wish> wishes =
        new ArrayList<>(
            Stream.generate(
                    () ->
                        new Wish(
                            chance(1) ? otherWarehouse() : warehouse,
                            TpccRandom.item(),
                            between(1, 10)))
                .limit(between(5, 15))
                .sorted(Comparator.comparingInt(Wish::supplier).thenComparingInt(Wish::item))
                .toList());
    if (isMistyped) {
      wishes.set(wishes.size() - 1, new Wish(warehouse, ITEMS + 1, 1));
    }
    int allLocal = wishes.stream().allMatch(wish -> wish.supplier == warehouse) ? 1 : 0;
    return () -> {
      session.queryRow("SELECT w_tax FROM warehouse WHERE w_id = ?", warehouse);
      int order =
          session
              .queryRow(
                  "SELECT d_next_o_id, d_tax FROM district" + DISTRICT + " FOR UPDATE",
                  warehouse,
                  district)
              .integer(0);
      session.changeRow(
          "UPDATE district SET d_next_o_id = ?" + DISTRICT, order + 1, warehouse, district);
      session.queryRow(
          "SELECT c_discount, c_last, c_credit FROM customer" + CUSTOMER,
          warehouse,
          district,
          customer);
      session.changeRow(
          "INSERT INTO orders VALUES (?, ?, ?, ?, ?, NULL, ?, ?)",
          warehouse,
          district,
          order,
          customer,
          now(),
          wishes.size(),
          allLocal);
      session.changeRow("INSERT INTO new_order VALUES (?, ?, ?)", warehouse, district, order);
      for (int line = 1; line <= wishes.size(); line++) {
        if (!addLine(district, order, line, wishes.get(line - 1))) {
          return false;
        }
      }
      return true;
    };
  }

  private boolean addLine(int district, int order, int line, Wish wish) throws SQLException {
    List<Values> items =
        session.query("SELECT i_price, i_name, i_data FROM item WHERE i_id = ?", wish.item);
    if (items.isEmpty()) {
      return false;
    }
    Values stock =
        session.queryRow(STOCK_QUERY_BY_DISTRICT.get(district - 1), wish.supplier, wish.item);
    int left = stock.integer(0) - wish.quantity;
    session.changeRow(
        "UPDATE stock SET s_quantity = ?, s_ytd = s_ytd + ?, s_order_cnt = s_order_cnt + 1,"
            + " s_remote_cnt = s_remote_cnt + ?"
            + STOCK,
        left >= 10 ? left : left + 91,
        wish.quantity,
        wish.supplier == warehouse ? 0 : 1,
        wish.supplier,
        wish.item);
    session.batch(
        "INSERT INTO order_line VALUES (?, ?, ?, ?, ?, ?, NULL, ?, ?, ?)",
        warehouse,
        district,
        order,
        line,
        wish.item,
        wish.supplier,
        wish.quantity,
        items.get(0).decimal(0).multiply(BigDecimal.valueOf(wish.quantity)),
        stock.text(1));
    return true;
  }

  SqlSession.Body payment() {
    int district = between(1, DISTRICTS);
    Caller payer =
        chance(85)
            ? Caller.of(warehouse, district)
            : Caller.of(otherWarehouse(), between(1, DISTRICTS));
    BigDecimal amount = decimal(100, 500_000, 2);
    return () -> {
      session.changeRow("UPDATE warehouse SET w_ytd = w_ytd + ? WHERE w_id = ?", amount, warehouse);
      String warehouseName =
          session
              .queryRow(
                  "SELECT w_name, w_street_1, w_street_2, w_city, w_state, w_zip FROM warehouse"
                      + " WHERE w_id = ?",
                  warehouse)
              .text(0);
      session.changeRow(
          "UPDATE district SET d_ytd = d_ytd + ?" + DISTRICT, amount, warehouse, district);
      String districtName =
          session
              .queryRow(
                  "SELECT d_name, d_street_1, d_street_2, d_city, d_state, d_zip FROM district"
                      + DISTRICT,
                  warehouse,
                  district)
              .text(0);
      int customer = numberOf(payer);
      int payments = credit(payer, customer, district, amount);
      session.changeRow(
          "INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
          payer.warehouse,
          payer.district,
          customer,
          payments,
          warehouse,
          district,
          now(),
          amount,
          warehouseName + "    " + districtName);
      return true;
    };
  }

  /** Returns how many payments the customer has now made. */
  private int credit(Caller payer, int customer, int district, BigDecimal amount)
      throws SQLException {
    Values account =
        session.queryRow(
            "SELECT c_payment_cnt, c_credit, c_first, c_middle, c_last, c_street_1, c_street_2,"
                + " c_city, c_state, c_zip, c_phone, c_since, c_credit_lim, c_discount, c_balance"
                + " FROM customer"
                + CUSTOMER
                + " FOR UPDATE",
            payer.warehouse,
            payer.district,
            customer);
    int payments = account.integer(0) + 1;
    session.changeRow(
        "UPDATE customer SET c_balance = c_balance - ?, c_ytd_payment = c_ytd_payment + ?,"
            + " c_payment_cnt = ?"
            + CUSTOMER,
        amount,
        amount,
        payments,
        payer.warehouse,
        payer.district,
        customer);
    if (account.text(1).equals("BC")) {
      String data =
          List.of(customer, payer.district, payer.warehouse, district, warehouse, amount)
              + session
                  .queryRow(
                      "SELECT c_data FROM customer" + CUSTOMER,
                      payer.warehouse,
                      payer.district,
                      customer)
                  .text(0);
      session.changeRow(
          "UPDATE customer SET c_data = ?" + CUSTOMER,
          data.substring(0, Math.min(data.length(), CUSTOMER_DATA_LENGTH)),
          payer.warehouse,
          payer.district,
          customer);
    }
    return payments;
  }

  SqlSession.Body orderStatus() {
    int district = between(1, DISTRICTS);
    Caller caller = Caller.of(warehouse, district);
    return () -> {
      int customer = numberOf(caller);
      session.queryRow(
          "SELECT c_balance, c_first, c_middle, c_last FROM customer" + CUSTOMER,
          warehouse,
          district,
          customer);
      Values order =
          session.queryRow(
              "SELECT o_id, o_ol_cnt, o_entry_d, o_carrier_id FROM orders WHERE o_w_id = ? AND"
                  + " o_d_id = ? AND o_c_id = ? ORDER BY o_id DESC LIMIT 1",
              warehouse,
              district,
              customer);
      List<Values> lines =
          session.query(
              "SELECT ol_i_id, ol_supply_w_id, ol_quantity, ol_amount, ol_delivery_d FROM"
                  + " order_line"
                  + LINES,
              warehouse,
              district,
              order.integer(0));
      Meter.check(lines.size() == order.integer(1), "an order is seen without its lines");
      return true;
    };
  }

  SqlSession.Body delivery() {
    int carrier = between(1, 10);
    return () -> {
      for (int district = 1; district <= DISTRICTS; district++) {
        List<Values> oldest =
            session.query(
                "SELECT no_o_id FROM new_order WHERE no_w_id = ? AND no_d_id = ? ORDER BY no_o_id"
                    + " LIMIT 1",
                warehouse,
                district);
        if (!oldest.isEmpty()) {
          deliver(district, oldest.get(0).integer(0), carrier);
        }
      }
      return true;
    };
  }

  private void deliver(int district, int order, int carrier) throws SQLException {
    session.changeRow(
        "DELETE FROM new_order WHERE no_w_id = ? AND no_d_id = ? AND no_o_id = ?",
        warehouse,
        district,
        order);
    Values head =
        session.queryRow("SELECT o_c_id, o_ol_cnt FROM orders" + ORDER, warehouse, district, order);
    session.changeRow(
        "UPDATE orders SET o_carrier_id = ?" + ORDER, carrier, warehouse, district, order);
    session.changeRows(
        head.integer(1),
        "UPDATE order_line SET ol_delivery_d = ?" + LINES,
        now(),
        warehouse,
        district,
        order);
    BigDecimal total =
        session
            .queryRow("SELECT SUM(ol_amount) FROM order_line" + LINES, warehouse, district, order)
            .decimal(0);
    session.changeRow(
        "UPDATE customer SET c_balance = c_balance + ?, c_delivery_cnt = c_delivery_cnt + 1"
            + CUSTOMER,
        total,
        warehouse,
        district,
        head.integer(0));
  }

  SqlSession.Body stockLevel() {
    int threshold = between(10, 20);
    return () -> {
      int next =
          session
              .queryRow("SELECT d_next_o_id FROM district" + DISTRICT, warehouse, watchedDistrict)
              .integer(0);
      session.queryRow(
          "SELECT COUNT(DISTINCT s_i_id) FROM order_line JOIN stock ON s_i_id = ol_i_id WHERE"
              + " ol_w_id = ? AND ol_d_id = ? AND ol_o_id >= ? AND ol_o_id < ? AND s_w_id = ? AND"
              + " s_quantity < ?",
          warehouse,
          watchedDistrict,
          next - WATCHED_ORDERS,
          next,
          warehouse,
          threshold);
      return true;
    };
  }

  /** Of those who share a last name, the middle one is meant. */
  private int numberOf(Caller caller) throws SQLException {
    if (caller.name.isEmpty()) {
      return caller.number;
    }
    List<Values> namesakes =
        session.query(
            "SELECT c_id FROM customer WHERE c_w_id = ? AND c_d_id = ? AND c_last = ? ORDER BY"
                + " c_first",
            caller.warehouse,
            caller.district,
            caller.name);
    Meter.check(!namesakes.isEmpty(), "nobody has a name that was loaded");
    return namesakes.get((namesakes.size() - 1) / 2).integer(0);
  }

  private int otherWarehouse() {
    return warehouses == 1
        ? warehouse
        : (warehouse - 1 + between(1, warehouses - 1)) % warehouses + 1;
  }

  private static Timestamp now() {
    return Timestamp.from(Instant.now());
  }
}
