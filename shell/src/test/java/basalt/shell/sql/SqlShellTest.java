package basalt.shell.sql;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Database;
import basalt.client.Basalt;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlShellTest {
  private static final String TABLE =
      """
      \uFEFF-- A title; with a semicolon\r
      CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR);; UPSERT INTO t VALUES (-1, '=1+1;');
      /* a comment;
         of two lines */
      UPSERT INTO t VALUES (20, 'two;
      "lines"\u001b');
      UPSERT INTO t (k) VALUES (3);
      """;

  @TempDir Path folder;

  private String run(ResultFormat format, int status, String script) throws IOException {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    try (Database database = Basalt.open(folder)) {
      assertThat(
              new SqlShell(database, format, out, out)
                  .run(new BufferedReader(new StringReader(script))))
          .as(text::toString)
          .isEqualTo(status);
    }
    return text.toString();
  }

  @Test
  void aTableEscapesWhatWouldMoveTheCursor() throws IOException {
    assertThat(run(ResultFormat.TABLE, 0, TABLE + "SELECT * FROM t"))
        .endsWith(
            """
            1 row changed
            +----+---------------------+
            |  K | V                   |
            +----+---------------------+
            | -1 | =1+1;               |
            |  3 | NULL                |
            | 20 | two;\\x0A"lines"\\x1B |
            +----+---------------------+
            3 rows
            """);
  }

  @Test
  void csvKeepsAFormulaAsText() throws IOException {
    assertThat(run(ResultFormat.CSV, 0, TABLE + "SELECT *, 'a,b' x FROM t WHERE k < 5;"))
        .isEqualTo("K,V,X\n-1,'=1+1;,\"a,b\"\n3,,\"a,b\"\n");
  }

  @Test
  void jsonKeepsTypesAndEveryColumn() throws IOException {
    assertThat(run(ResultFormat.JSON, 0, TABLE + "SELECT k, k > 0 k, v FROM t WHERE k > 0"))
        .isEqualTo(
            "{\"K\":3,\"K_2\":true,\"V\":null}\n"
                + "{\"K\":20,\"K_2\":true,\"V\":\"two;\\n"
                + "\\\"lines\\\"\\u001B\"}\n");
  }

  @Test
  void aScriptStopsAtItsFirstErrorAndNamesTheLine() throws IOException {
    assertThat(run(ResultFormat.CSV, 1, TABLE + "\nSELECT w\nFROM t;\nDROP TABLE t;"))
        .startsWith("ERROR 42703 in the statement at line 9: There is no column W.");
    assertThat(run(ResultFormat.CSV, 0, "SELECT COUNT(*) n FROM t;\nexit\nDROP TABLE t;"))
        .isEqualTo("N\n3\n");
  }

  @Test
  void aScriptThatLeavesATransactionOpenLosesItAndSaysSo() throws IOException {
    assertThat(
            run(
                ResultFormat.CSV,
                1,
                TABLE + "BEGIN; DELETE FROM t WHERE k = 3; COMMIT; BEGIN; DELETE FROM t;"))
        .startsWith("The transaction had no COMMIT, and is rolled back. It had changed 2 rows.");
    assertThat(run(ResultFormat.CSV, 0, "SELECT COUNT(*) n FROM t")).isEqualTo("N\n2\n");
  }
}
