package basalt.bench;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Locale;

/**
 * One line of the SQL benchmark. The table SALE has a million rows: 1,000 shops with 1,000 sales
 * each. Its index is on a copy, so that the other lines write and read a table with none. TAGGED
 * has a quarter of the rows, with an array, for two tenants.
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
          + " ORDER BY p.kind"),
  PERCENTILE(
      "percentile",
      5,
      1,
      "SELECT PERCENTILE_DISC(0.9) WITHIN GROUP (ORDER BY product ASC) FROM sale"),
  NTH_VALUE(
      "NTH_VALUE",
      5,
      1,
      "SELECT product, NTH_VALUE(id, 3) WITHIN GROUP (ORDER BY code ASC) FROM sale GROUP BY product"
          + " ORDER BY product"),
  COLLATION(
      "COLLATION_KEY",
      5,
      1,
      "SELECT code FROM sale WHERE shop < 100 ORDER BY COLLATION_KEY(code, 'de') LIMIT 10"),
  DYNAMIC(
      "dynamic column", 5, 1, "SELECT SUM(units) FROM sale (extra INTEGER) WHERE extra IS NULL"),
  ARRAY("ANY of an array", 5, 1, "SELECT COUNT(*), MAX(tags[2]) FROM tagged WHERE 7 = ANY(tags)"),
  TENANT(
      "a tenant's range",
      5,
      8,
      "SELECT id, tags[1] FROM tagged WHERE id >= ? ORDER BY id LIMIT 10"),
  EXPRESSION(
      "index of an expression", 5, 8, "SELECT id FROM tagged WHERE state = ? AND UPPER(code) = ?"),
  SEQUENCE("NEXT n VALUES", 5, 4, "SELECT NEXT 1000 VALUES FOR ids");

  static final int SHOPS = 1000;
  static final int ROWS = 1000 * SHOPS;
  static final int PRODUCTS = 1000;
  static final int TAGGED_SHOPS = 250;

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

  boolean readsTagged() {
    return sql.contains("FROM tagged");
  }

  /** Sets the parameters for the row of this number. */
  void bind(PreparedStatement statement, int number) throws SQLException {
    int shop = number % (readsTagged() ? TAGGED_SHOPS : SHOPS);
    int id = number / SHOPS;
    int row = id * SHOPS + shop;
    long mixed = (row * 0x9E3779B97F4A7C15L) >>> 16;
    String code = HexFormat.of().toHexDigits(row * 0xD1B54A32D192ED03L);
    String state = mixed % 7 < 4 ? "paid" : "open";
    switch (this) {
      case UPSERT -> {
        statement.setInt(1, shop);
        statement.setInt(2, id);
        statement.setInt(3, (int) (mixed % PRODUCTS));
        statement.setInt(4, (int) (mixed / PRODUCTS % 100));
        statement.setBigDecimal(5, BigDecimal.valueOf(mixed / 100_000 % 1_000_000, 2));
        statement.setString(6, state);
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
      case TENANT -> statement.setInt(1, shop * 1000 + id / 2);
      case EXPRESSION -> {
        statement.setString(1, state);
        statement.setString(2, code.toUpperCase(Locale.ROOT));
      }
      default -> {}
    }
  }
}
