package basalt.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Spark has ways of writing Parquet that DuckDB lacks: INT96, v2 pages, old lists and calendars.
 */
@EnabledIfSystemProperty(named = OutsideJars.APPLICATIONS, matches = "true")
@Timeout(value = 15, unit = TimeUnit.MINUTES)
class SparkParquetIT {
  private static final List<String> WAYS = List.of("int96", "second", "legacy", "framed");

  @AutoClose private final Node node = new Node();
  @TempDir Path scratch;

  @Test
  void sparkReadsItsOwnRowsFromAnExportOfTheirImport() throws Exception {
    spark("write");
    for (String way : WAYS) {
      node.succeed("import", "parquet", scratch.resolve(way), "--table", way);
      node.succeed("export", way, scratch.resolve(way + ".parquet"));
    }
    assertThat(spark("compare"))
        .isEqualTo(WAYS.stream().map(way -> "> " + way + ": 5000 rows, right").toList());
  }

  private List<String> spark(String job) throws Exception {
    return OutsideJars.answersOf(
        OutsideJars.application("spark-sql", "SparkParquet", scratch, job, scratch.toString()));
  }
}
