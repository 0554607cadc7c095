package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.server.extension.Fixtures;
import basalt.sql.value.SqlError;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UserFunctionsTest extends OnDatabase {
  private static final String CREATE =
      "CREATE FUNCTION again(VARCHAR, INTEGER DEFAULTVALUE = 2) RETURNS VARCHAR AS '%s'";

  @BeforeEach
  void provideJar() throws IOException {
    Fixtures.pack(folder.resolve("coprocessors/test.jar"));
  }

  @Test
  void itRunsInRegionsAndOutsideThem() {
    numbers(20, "SALT_BUCKETS = 2");
    sql.run(CREATE.formatted(Fixtures.Repeat.class.getName()));
    String query = "SELECT again('ab', m) FROM n WHERE i < 4 AND LENGTH(again(s, m)) > 10";
    assertThat(sql.rows(query)).containsExactly("abab", "ababab");
    assertThat(sql.text("EXPLAIN " + query)).containsPattern("SERVER FILTER BY .*AGAIN");
    assertThat(sql.rows("SELECT again(MAX(s)), again(NULL) FROM n"))
        .containsExactly("text 9text 9|NULL");
    assertThat(sql.refusal(SqlError.BAD_VALUE, "SELECT again(s, -1) FROM n"))
        .contains("count is negative");
    assertThat(sql.refusal(SqlError.TYPE_MISMATCH, "SELECT again(i) FROM n"))
        .contains("takes (VARCHAR, INTEGER)");

    sql.run("DROP FUNCTION again");
    sql.refusal(SqlError.NO_FUNCTION, query);
  }

  @Test
  void onlyAFunctionInTheOperatorsFolderIsLoaded() throws IOException {
    Path outside = Fixtures.pack(folder.resolve("outside.jar"));
    assertThat(
            sql.refusal(
                SqlError.INVALID,
                CREATE.formatted(Fixtures.Repeat.class.getName()) + " USING JAR '" + outside + "'"))
        .contains("coprocessor.folder");
    assertThat(
            sql.refusal(
                SqlError.INVALID, CREATE.formatted("java.lang.Thread") + " USING JAR 'test.jar'"))
        .contains("is no basalt.api.extension.SqlFunction");
    assertThat(sql.rows("SELECT * FROM SYSTEM.FUNCTION")).isEmpty();
  }
}
