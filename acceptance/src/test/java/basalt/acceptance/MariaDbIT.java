package basalt.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.bench.peer.Checkout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Needs the throwaway server that {@code .ci/mariadb} starts. */
@EnabledIfEnvironmentVariable(named = MariaDbIT.ADDRESS_VARIABLE, matches = ".+")
class MariaDbIT {
  static final String ADDRESS_VARIABLE = "BASALT_TEST_MARIADB";

  private static final String ADDRESS = System.getenv(ADDRESS_VARIABLE);

  @TempDir Path folder;

  @Test
  void everyKindOfValueArrivesAndThePasswordIsNeverShown() throws Exception {
    execute(
        """
        DROP DATABASE IF EXISTS kinds; CREATE DATABASE kinds CHARACTER SET utf8mb4; USE kinds;
        CREATE OR REPLACE USER reader@localhost IDENTIFIED BY 'sesame'; GRANT SELECT ON kinds.* TO reader@localhost;
        CREATE TABLE `odd``name` (a INT, b VARCHAR(9), none TEXT, empty TEXT, raw BLOB, price DECIMAL(30, 10), day DATE, moment DATETIME(3), face TEXT, small TINYINT(1), PRIMARY KEY (b, a));
        INSERT INTO `odd``name` VALUES (1, 'x', NULL, '', x'00FF80', 12345678901234567890.0000000001, '1582-10-10', '2026-03-29 02:30:00.120', '😀', 7);
        """);
    String url = "jdbc:mysql://" + ADDRESS + "/kinds";
    Path password = Files.writeString(folder.resolve("password"), "sesame\n");
    try (Node node = new Node()) {
      node.succeed(
          "import",
          "jdbc",
          url,
          "--user",
          "reader",
          "--password-file",
          password,
          "--from",
          "odd`name",
          "--table",
          "t");
      Table table = node.connection().getTable(TableName.valueOf("t"));
      Result row = table.get(new Get(toBytes("x|1")));
      Map<String, byte[]> values = new TreeMap<>();
      row.getFamilyMap(toBytes("d"))
          .forEach((name, value) -> values.put(new String(name, UTF_8), value));
      assertThat(values.remove("raw")).containsExactly(0, 0xFF, 0x80);
      assertThat(
              values.entrySet().stream()
                  .map(value -> value.getKey() + "=" + new String(value.getValue(), UTF_8)))
          .containsExactly(
              "day=1582-10-10",
              "empty=",
              "face=😀",
              "moment=2026-03-29 02:30:00.120000",
              "price=12345678901234567890.0000000001",
              "small=7");

      assertThat(
              node.succeed(
                  "import",
                  "jdbc",
                  url + "?user=reader&password=sesame",
                  "--query",
                  "SELECT 'k', 6 * 7 AS answer",
                  "--table",
                  "t"))
          .doesNotContain("sesame");
      assertThat(table.get(new Get(toBytes("k"))).value()).isEqualTo(toBytes("42"));

      Program refused =
          node.run("import", "jdbc", url + "?user=reader&password=wrong-one", "--table", "t");
      assertThat(refused.exitCode()).isOne();
      assertThat(refused.output()).contains("Access denied").doesNotContain("wrong-one");
    }
  }

  @Test
  void theBlogExampleFoldsCommentsIntoTheirPost() throws Exception {
    execute(Files.readString(Checkout.file("examples/blog.sql")));
    Path launcher =
        Files.writeString(
            folder.resolve("basalt"),
            "#!/bin/sh\nexec '" + String.join("' '", Node.program("256m")) + "' \"$@\"\n");
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    ProcessBuilder example =
        new ProcessBuilder(
            "bash",
            Checkout.file("examples/blog.sh").toString(),
            ADDRESS,
            "root",
            folder.resolve("data").toString());
    example.environment().put("BASALT", launcher.toString());
    assertThat(Program.run(example).output())
        .containsSubsequence(
            "rows written: 2",
            "comments:10:body",
            "hot spots?",
            "comments:11:body",
            "post:published",
            "2026-01-05",
            "1 row(s)");
  }

  private static void execute(String script) throws SQLException {
    try (Connection sql =
            DriverManager.getConnection(
                "jdbc:mariadb://" + ADDRESS + "/?user=root&allowMultiQueries=true");
        Statement statement = sql.createStatement()) {
      statement.execute(script);
    }
  }
}
