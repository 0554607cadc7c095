package applications;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * With {@code write DIR}, writes the same rows to folders of Parquet in several ways. With {@code
 * compare DIR}, says whether each {@code DIR/NAME.parquet} has those rows.
 */
public class SparkParquet {
  private static final String LEGACY = "spark.sql.parquet.writeLegacyFormat";
  private static final String TIMES = "spark.sql.parquet.outputTimestampType";
  private static final String CODEC = "spark.sql.parquet.compression.codec";
  private static final String DAYS = "spark.sql.parquet.datetimeRebaseModeInWrite";
  private static final String INT96_DAYS = "spark.sql.parquet.int96RebaseModeInWrite";

  private record Way(String name, Map<String, String> settings) {}

  private static final List<Way> WAYS =
      List.of(
          new Way("int96", Map.of(CODEC, "snappy")),
          new Way(
              "second",
              Map.of(CODEC, "zstd", TIMES, "TIMESTAMP_MICROS", "parquet.writer.version", "v2")),
          new Way(
              "legacy",
              Map.of(CODEC, "gzip", LEGACY, "true", DAYS, "LEGACY", INT96_DAYS, "LEGACY")),
          new Way("framed", Map.of(CODEC, "lz4", "parquet.enable.dictionary", "false")));

  public static void main(String[] arguments) {
    SparkSession root =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.log.level", "WARN")
            .config("spark.sql.session.timeZone", "UTC")
            .config(DAYS, "CORRECTED")
            .config(INT96_DAYS, "CORRECTED")
            .config("spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED")
            .config("spark.sql.parquet.inferTimestampNTZ.enabled", false)
            .getOrCreate();
    for (Way way : WAYS) {
      SparkSession spark = root.newSession();
      String path = arguments[1] + "/" + way.name();
      if (arguments[0].equals("write")) {
        way.settings().forEach(spark.conf()::set);
        rows(spark).write().option("parquet.page.row.count.limit", 700).parquet(path);
      } else {
        Dataset<Row> read = spark.read().parquet(path + ".parquet");
        boolean isSame = read.orderBy("id").collectAsList().equals(rows(spark).collectAsList());
        System.out.printf(
            "> %s: %d rows, %s%n", way.name(), read.count(), isSame ? "right" : "wrong");
      }
    }
    root.stop();
    System.exit(0);
  }

  private static Dataset<Row> rows(SparkSession spark) {
    return spark
        .range(0, 5000, 1, 2)
        .selectExpr(
            "id",
            "IF(id % 5 = 0, NULL, concat('é', id % 3)) AS city",
            "CAST(id % 90 AS TINYINT) AS age",
            "CAST(id / 8 AS FLOAT) AS score",
            "CAST(id / -4 AS DECIMAL(8,2)) AS wage",
            "CAST(id * -1e20 AS DECIMAL(30,5)) AS debt",
            "id % 2 = 0 AS even",
            "unhex(md5(CAST(id AS STRING))) AS digest",
            "date_add(DATE '1401-03-01', CAST(id % 9 * 36524 AS INT)) AS born",
            // None falls in the ten days of 1582 that Basalt's calendar skips.
            "timestamp_micros((id - 2000) * 10000000000007 + 3000000000000) AS seen",
            "IF(id % 7 = 0, NULL, array(id, -id)) AS longs",
            "array('a', NULL, CAST(id AS STRING)) AS words");
  }
}
