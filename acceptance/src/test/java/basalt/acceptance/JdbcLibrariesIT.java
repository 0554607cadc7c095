package basalt.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Libraries that read and write through JDBC work as they are, with only the driver's jar and a
 * URL.
 */
@EnabledIfSystemProperty(named = OutsideJars.APPLICATIONS, matches = "true")
@Timeout(value = 15, unit = TimeUnit.MINUTES)
class JdbcLibrariesIT {
  @AutoClose private final Node node = new Node();

  @Test
  void springCommitsRollsBackAndKnowsAConflict(@TempDir Path scratch) throws Exception {
    assertThat(answersOf("spring", "SpringBank", scratch))
        .containsExactly(
            "> commit: done [100, 100]",
            "> two updates of a row: done [110, 100]",
            "> exception: IllegalStateException [110, 100]",
            "> duplicate: DuplicateKeyException [110, 100]",
            "> savepoint: IllegalStateException [120, 100]",
            "> nested: done [120, 100]",
            "> separate: IllegalStateException [120, 110]",
            "> snapshot: done [120, 110]",
            "> after the snapshot: done [120, 120]",
            "> rivals: done [20, 220]");
  }

  @Test
  void myBatisMapsRowsAndLosesNoUpdate(@TempDir Path scratch) throws Exception {
    assertThat(answersOf("mybatis", "MyBatisBank", scratch))
        .containsExactly(
            "> create: done []",
            "> batch: done [ada=100, blaise=100, null=0]",
            "> duplicate: 23505 [ada=100, blaise=100, null=0]",
            "> its own: [1, 0, 1] [ada=90, blaise=100]",
            "> changes: done [ada=90, blaise=100]",
            "> winner: done [ada=90, blaise=110]",
            "> loser: 40001 [ada=90, blaise=110]");
  }

  @Test
  void sparkWritesEachPartitionWhollyOrNotAtAll(@TempDir Path scratch) throws Exception {
    assertThat(answersOf("spark-sql", "SparkWriter", scratch))
        .containsExactly(
            "> defaults: done, 5000 rows, right",
            "> serializable: done, 10000 rows, right",
            "> duplicate: 23505, 10000 rows, right");
  }

  @Test
  void sparkReadsInParallelAndIsSentOnlyTheRowsThatItsFiltersKeep(@TempDir Path scratch)
      throws Exception {
    assertThat(answersOf("spark-sql", "SparkReader", scratch))
        .containsExactly(
            "> partitions: [2000, 2000, 2000, 2000] of 8000",
            "> row: [5 Oslo 1.25 0.000500000000000000 0.0390625 0.5 false 2024-01-06 2024-01-01"
                + " 00:05:00]",
            "> id BETWEEN 1990 AND 2009: 20 sent, 20 kept, right",
            "> shop = 'Oslo' AND price > 100.25: 1519 sent, 1519 kept, right",
            "> shop IN ('Lima', \"O'Fallon\") OR shop IS NULL: 4800 sent, 4800 kept, right",
            "> shop LIKE 'O%' AND NOT paid: 1600 sent, 1600 kept, right",
            "> contains(shop, 'b_') AND id < 100: 20 sent, 20 kept, right",
            "> shop = r'A\\b_c': 1600 sent, 1600 kept, right",
            "> tax = CAST(0.1 AS FLOAT): 800 sent, 800 kept, right",
            "> shop <=> 'Oslo' AND weight <= 0.5: 13 sent, 13 kept, right",
            "> share < 0.0125: 125 sent, 125 kept, right",
            "> sold = DATE '2024-01-06': 80 sent, 80 kept, right",
            "> seen >= TIMESTAMP '2024-01-01 01:00:00.5' AND seen < TIMESTAMP '2024-01-01"
                + " 02:00:00': 59 sent, 59 kept, right",
            "> query: [1599000.00]",
            "> a DATE as a time: [2024-01-06 00:00:00]");
  }

  private List<String> answersOf(String profile, String program, Path scratch) throws Exception {
    String jars = OutsideJars.ofApplication(profile);
    OutsideJars.compile(program, jars, scratch);
    return OutsideJars.answersOf(
        OutsideJars.java(
            String.join(File.pathSeparator, scratch.toString(), JdbcIT.JAR.toString(), jars),
            "-Djava.io.tmpdir=" + scratch,
            "applications." + program,
            "jdbc:basalt://localhost:" + node.ports().auxiliary()));
  }
}
