package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Database;
import basalt.client.Basalt;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs with {@code -Dsqllogictest=N}: the first N files of each folder, and with {@code -Dstride=M}
 * one query in M. Its cases take 111 MB.
 */
@EnabledIfSystemProperty(named = "sqllogictest", matches = "\\d+")
class SqlLogicTest {
  private static final Pattern FILE = Pattern.compile(".*?(?:slt_good_(\\d+))?\\.test");

  @TempDir Path folder;

  @Test
  void everyMissIsARefusalOrARuleOfTheDialect() throws Exception {
    Map<String, Integer> outcomes = new TreeMap<>();
    List<String> wrong = new ArrayList<>();
    try (FileSystem jar =
            FileSystems.newFileSystem(
                getClass().getResource("/test/select1.test").toURI(), Map.of());
        Stream<Path> files = Files.walk(jar.getPath("/test"))) {
      for (Path file : files.filter(SqlLogicTest::isChosen).sorted().toList()) {
        try (Database database = Basalt.open(Files.createTempDirectory(folder, ""));
            Sql sql = new Sql(database)) {
          LogicScript script = new LogicScript(sql, Integer.getInteger("stride", 1));
          script.run(Files.readString(file));
          System.out.println(file + " " + script.outcomes);
          script.outcomes.forEach((outcome, count) -> outcomes.merge(outcome, count, Integer::sum));
          wrong.addAll(script.wrong);
        }
      }
    }
    int total = outcomes.values().stream().mapToInt(Integer::intValue).sum();
    System.out.printf(
        Locale.ROOT,
        "%d queries, %.2f%% passed: %s%n",
        total,
        100.0 * outcomes.get("passed") / total,
        outcomes);
    wrong.forEach(System.out::println);
    assertThat(wrong.size()).as("wrong answers").isZero();
    assertThat(outcomes.get("passed")).isGreaterThan(total * 95 / 100);
  }

  private static boolean isChosen(Path file) {
    Matcher name = FILE.matcher(file.toString());
    return name.matches()
        && (name.group(1) == null
            || Integer.parseInt(name.group(1)) < Integer.getInteger("sqllogictest"));
  }
}
