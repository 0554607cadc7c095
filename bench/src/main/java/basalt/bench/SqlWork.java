package basalt.bench;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HexFormat;

/**
 * One line of the SQL benchmark. The table SALE has a million rows: 1,000 shops with 1,000 sales
 * each. Its index is on a copy, so that the other lines write and read a table with none.
 */
enum SqlWork {
  UPSERT("batched upsert", 3, 4, "UPSERT INTO sale VALUES (?, ?, ?, ?, ?, ?, ?)"),
  COUNT("COUNT(*)", 5, 1, "SELECT COUNT(*) FROM sale"),
  FILTERED(
      "filtered aggregate",
      5,
      1,
      "SELECT SUM(units), MAX(price) FROM sale WHERE units > 50 AND state = 'paid'"),
  GROUP_BY(
      "GROUP BY",
      5,
      1,
      "SELECT product, COUNT(*), SUM(price) FROM sale GROUP BY product ORDER BY product"),
  TOP_N("top-N", 5, 1, "SELECT shop, id, price FROM sale ORDER BY price DESC, code LIMIT 10"),
  POINT(
      "prepared point query",
      3,
      8,
      "SELECT product, units, price, state FROM sale WHERE shop = ? AND id = ?"),
  SKIP_SCAN(
      "skip scan",
      3,
      4,
      "SELECT shop, id, units FROM sale WHERE shop IN (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) AND id BETWEEN"
          + " ? AND ? ORDER BY shop, id"),
  INDEX("index lookup", 3, 8, "SELECT shop, id, price FROM indexed WHERE code = ?"),
  JOIN(
      "join",
      3,
      1,
      "SELECT p.kind, SUM(s.units) FROM sale s JOIN product p ON s.product = p.id GROUP BY p.kind"
          + " ORDER BY p.kind");

  static final int SHOPS = 1000;
  static final int ROWS = 1000 * SHOPS;
  static final int PRODUCTS = 1000;

  final String title;
  final double target;
  final int threads;
  final String sql;

  SqlWork(String title, double target, int threads, String sql) {
    this.title = title;
    this.target = target;
    this.threads = threads;
    this.sql = sql;
  }

  /** Sets the parameters for the row of this number. */
  void bind(PreparedStatement statement, int row) throws SQLException {
    int shop = row % SHOPS;
    int id = row / SHOPS;
    long mixed = (row * 0x9E3779B97F4A7C15L) >>> 16;
    String code = HexFormat.of().toHexDigits(row * 0xD1B54A32D192ED03L);
    switch (this) {
      case UPSERT -> {
        statement.setInt(1, shop);
        statement.setInt(2, id);
        statement.setInt(3, (int) (mixed % PRODUCTS));
        statement.setInt(4, (int) (mixed / PRODUCTS % 100));
        statement.setBigDecimal(5, BigDecimal.valueOf(mixed / 100_000 % 1_000_000, 2));
        statement.setString(6, mixed % 7 < 4 ? "paid" : "open");
        statement.setString(7, code);
      }
      case POINT -> {
        statement.setInt(1, shop);
        statement.setInt(2, id);
      }
      case SKIP_SCAN -> {
        for (int i = 0; i < 10; i++) {
          statement.setInt(1 + i, (shop + 97 * i) % SHOPS);
        }
        statement.setInt(11, id);
        statement.setInt(12, id + 4);
      }
      case INDEX -> statement.setString(1, code);
      default -> {}
    }
  }
}
