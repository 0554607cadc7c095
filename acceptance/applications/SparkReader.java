package applications;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.TimeZone;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Reads a table with Spark's JDBC source, as the manual shows. Takes a URL. For each filter it says
 * how many rows came from Basalt, and whether they are those that Spark's own filter keeps.
 */
public class SparkReader {
  private static final int ROWS = 8000;

  private static String url;
  private static SparkSession spark;

  public static void main(String[] arguments) throws SQLException {
    url = arguments[0];
    load();
    // In UTC, a time that is shifted by the zone would go unseen.
    TimeZone.setDefault(TimeZone.getTimeZone("America/Los_Angeles"));
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.log.level", "WARN")
            .config("spark.sql.adaptive.enabled", false)
            .getOrCreate();
    Dataset<Row> sales = inParallel().load();
    System.out.println(
        "> partitions: "
            + sales.javaRDD().glom().map(List::size).collect()
            + " of "
            + sales.count());
    System.out.println("> row: " + sales.where("id = 5").selectExpr("concat_ws(' ', *)").first());
    List<Row> all = sales.collectAsList();
    for (String filter :
        List.of(
            "id BETWEEN 1990 AND 2009",
            "shop = 'Oslo' AND price > 100.25",
            "shop IN ('Lima', \"O'Fallon\") OR shop IS NULL",
            "shop LIKE 'O%' AND NOT paid",
            "contains(shop, 'b_') AND id < 100",
            "shop = r'A\\b_c'",
            "tax = CAST(0.1 AS FLOAT)",
            "shop <=> 'Oslo' AND weight <= 0.5",
            "share < 0.0125",
            "sold = DATE '2024-01-06'",
            "seen >= TIMESTAMP '2024-01-01 01:00:00.5' AND seen < TIMESTAMP '2024-01-01"
                + " 02:00:00'")) {
      Dataset<Row> pushed = sales.where(filter);
      List<Row> found = pushed.collectAsList();
      List<Row> wanted = spark.createDataFrame(all, sales.schema()).where(filter).collectAsList();
      System.out.printf(
          "> %s: %d sent, %d kept, %s%n",
          filter,
          rowsSent(pushed),
          found.size(),
          new HashSet<>(found).equals(new HashSet<>(wanted)) ? "right" : "wrong");
    }
    System.out.println(
        "> query: "
            + source()
                .option("query", "SELECT shop, SUM(price) AS total FROM sale GROUP BY shop")
                .load()
                .where("shop = 'Oslo'")
                .selectExpr("CAST(total AS DECIMAL(9,2))")
                .first());
    Dataset<Row> timed = inParallel().option("customSchema", "SOLD TIMESTAMP").load();
    System.out.println(
        "> a DATE as a time: " + timed.where("id = 5").selectExpr("CAST(sold AS STRING)").first());
    spark.stop();
    System.exit(0);
  }

  private static DataFrameReader source() {
    return spark
        .read()
        .format("jdbc")
        .option("url", url)
        .option("basalt.standardStrings", true)
        .option("phoenix.query.applyTimeZoneDisplacement", true);
  }

  private static DataFrameReader inParallel() {
    return source()
        .option("dbtable", "sale")
        .option("partitionColumn", "id")
        .option("lowerBound", 0)
        .option("upperBound", ROWS)
        .option("numPartitions", 4);
  }

  private static long rowsSent(Dataset<Row> collected) {
    SparkPlan scan = collected.queryExecution().executedPlan().collectLeaves().head();
    return scan.metrics().apply("numOutputRows").value();
  }

  private static void load() throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE sale (id BIGINT PRIMARY KEY, shop VARCHAR, price DECIMAL(8,2), share"
              + " DECIMAL, weight DOUBLE, tax FLOAT, paid BOOLEAN, sold DATE, seen TIMESTAMP)");
      PreparedStatement upsert =
          connection.prepareStatement("UPSERT INTO sale VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
      String[] shops = {"Oslo", "Lima", "O'Fallon", "A\\b_c", null};
      long start = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();
      for (int id = 0; id < ROWS; id++) {
        Object[] values = {
          id,
          shops[id % shops.length],
          BigDecimal.valueOf(id * 25L, 2),
          BigDecimal.valueOf(id, 4),
          id / 128.0,
          id % 10 / 10f,
          id % 2 == 0,
          new Date(start + id % 100 * 86_400_000L),
          new Timestamp(start + id * 60_000L)
        };
        for (int i = 0; i < values.length; i++) {
          upsert.setObject(i + 1, values[i]);
        }
        upsert.addBatch();
      }
      upsert.executeBatch();
      connection.commit();
    }
  }
}
