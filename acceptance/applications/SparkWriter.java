package applications;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/**
 * Appends to a table with Spark's JDBC writer. Takes a URL. After each write it says how many rows
 * Spark reads back, and whether they are the first of its own.
 */
public class SparkWriter {
  private static String url;
  private static SparkSession spark;

  public static void main(String[] arguments) throws SQLException {
    url = arguments[0];
    try (Connection connection = DriverManager.getConnection(url)) {
      connection
          .createStatement()
          .execute(
              "CREATE TABLE people (id BIGINT PRIMARY KEY, city VARCHAR, age INTEGER, score DOUBLE,"
                  + " wage DECIMAL(8,2), adult BOOLEAN, seen TIMESTAMP)");
    }
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.log.level", "WARN")
            .getOrCreate();
    append("defaults", people(0, 5000, 4).write());
    append(
        "serializable", people(5000, 10_000, 4).write().option("isolationLevel", "SERIALIZABLE"));
    // One task, whose last batch has the duplicate.
    append("duplicate", people(10_000, 13_000, 1).union(people(7, 8, 1)).coalesce(1).write());
    spark.stop();
    System.exit(0);
  }

  private static Dataset<Row> people(long first, long end, int partitions) {
    return spark
        .range(first, end, 1, partitions)
        .selectExpr(
            "id",
            "IF(id % 5 = 0, NULL, concat('city', id % 3)) AS city",
            "CAST(id % 90 AS INT) AS age",
            "CAST(id AS DOUBLE) / 8 AS score",
            "CAST(id / 4 AS DECIMAL(8,2)) AS wage",
            "id % 90 >= 18 AS adult",
            "timestamp_micros(id * 1000000007) AS seen");
  }

  private static void append(String name, DataFrameWriter<Row> writer) {
    String end = "done";
    try {
      writer.mode(SaveMode.Append).jdbc(url, "people", new Properties());
    } catch (Exception e) {
      end = e.getCause() instanceof SQLException cause ? cause.getSQLState() : e.toString();
    }
    List<Row> stored = spark.read().jdbc(url, "people", new Properties()).collectAsList();
    boolean isSame =
        new HashSet<>(stored).equals(new HashSet<>(people(0, stored.size(), 1).collectAsList()));
    System.out.printf(
        "> %s: %s, %d rows, %s%n", name, end, stored.size(), isSame ? "right" : "wrong");
  }
}
