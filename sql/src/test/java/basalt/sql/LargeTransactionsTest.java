package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.sql.value.SqlError;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Transactions past the size that the client buffers, whose rows come in no order. */
class LargeTransactionsTest extends OnDatabase {
  private static final int ROWS = 1000;
  private static final Parameter TEXT = Parameter.of("x".repeat(20_000));

  @BeforeEach
  void createTable() {
    sql.run("CREATE TABLE t (k BIGINT PRIMARY KEY, n BIGINT, s VARCHAR) SPLIT ON (500)");
    sql.session.setAutoCommit(false);
  }

  private void load(String verb) {
    for (int row = 0; row < ROWS; row++) {
      sql.session.execute(
          new Command(verb + " INTO t VALUES (?, 1, ?)", List.of(Sql.of(row * 379L % ROWS), TEXT)),
          Outcome.Expected.COUNT);
    }
  }

  @Test
  void aCommitKeepsTheOrderOfEachRowsChanges() {
    load("UPSERT");
    sql.run(
        "DELETE FROM t WHERE k = 7",
        "UPSERT INTO t VALUES (0, 0), (999, 0) ON DUPLICATE KEY UPDATE n = n + 10",
        "COMMIT");
    assertThat(sql.text("SELECT COUNT(s), SUM(n) FROM t")).isEqualTo("999|1019");
  }

  @Test
  void aDuplicateIsFoundAtTheLatestByTheCommit() {
    assertThat(sql.text("SELECT COUNT(*) FROM t FOR UPDATE")).isEqualTo("0");
    load("INSERT");
    sql.run("INSERT INTO t (k) VALUES (998)");
    assertThatThrownBy(sql.session::commit).hasMessageContaining("K = 998");
    load("INSERT");
    sql.run("COMMIT", "UPDATE t SET s = s || 'y'", "COMMIT");
    assertThat(sql.text("SELECT COUNT(*), MIN(LENGTH(s)) FROM t")).isEqualTo("1000|20001");
  }

  @Test
  void aDuplicateThatALaterReadFindsFailsTheWholeTransaction() {
    load("INSERT");
    sql.run("INSERT INTO t (k) VALUES (0)");
    sql.refusal(SqlError.DUPLICATE_KEY, "SELECT * FROM t");
    sql.refusal(SqlError.TRANSACTION_FAILED, "INSERT INTO t (k) VALUES (-1)");
    sql.refusal(SqlError.TRANSACTION_FAILED, "COMMIT");
    assertThat(sql.rows("SELECT k FROM t")).isEmpty();
  }
}
