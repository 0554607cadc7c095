package basalt.shell;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Database;
import basalt.client.Basalt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexCommandsTest {
  private Database database;

  @BeforeEach
  void open(@TempDir Path folder) {
    database = Basalt.open(folder);
  }

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void theCustomersExampleRuns() throws IOException {
    assertThat(succeed(Files.readString(Path.of("../examples/customers.hbase"))))
        .containsSubsequence(
            "local on c:city, c:name: ready",
            "global on c:email covering c:name: ready",
            "value=Blaise",
            "1 row(s)",
            "value=Ada",
            "value=Blaise",
            "value=Charles",
            "3 row(s)");
  }

  @Test
  void theManualsScriptRuns() throws IOException {
    String page = Files.readString(Path.of("../docs/indexes.md"));
    assertThat(succeed(page.split("```ruby\n")[1].split("```")[0]))
        .containsSubsequence("value=Ada", "1 row(s)");
  }

  @Test
  void scansTakeValuesRangesAndAnOrder() {
    succeed(
        """
        create 't', 'f'
        [['a', '1'], ['b', '3'], ['c', '2'], ['d', '4']].each { |row, n| put 't', row, 'f:n', n }
        put 't', 'd', 'f:city', 'Rome'
        create_index 't', 'i', 'f:city', 'f:n', {DESCENDING => 'f:n'}
        """);
    assertThat(rows("")).isEqualTo("bcad");
    assertThat(rows(", {EQUALS => 'Rome'}")).isEqualTo("d");
    assertThat(rows(", {EQUALS => [nil], FROM => '1', TO => '3'}")).isEqualTo("ca");
    assertThat(rows(", {REVERSED => true, LIMIT => 2}")).isEqualTo("da");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          create_index 't', 'j', 'f'                           | family:qualifier
          create_index 't', 'j', 'f:a', {DESCENDING => 'f:b'}  | some of the indexed columns
          create_index 't', 'i', 'f:b'                         | has an index i already
          drop_index 't', 'i'; scan_index 't', 'i'             | has no index i
          """)
  void mistakesAreNamed(String script, String message) {
    succeed("create 't', 'f'; create_index 't', 'i', 'f:a'");
    assertThat(new Scripts(database).fail(script)).contains(message);
  }

  private String rows(String options) {
    return succeed("scan_index 't', 'i'" + options)
        .lines()
        .filter(line -> line.contains("column=f:n"))
        .map(line -> line.strip().substring(0, 1))
        .collect(Collectors.joining());
  }

  private String succeed(String script) {
    return new Scripts(database).succeed(script);
  }
}
