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

/** Libraries that write through JDBC work as they are, with only the driver's jar and a URL. */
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
