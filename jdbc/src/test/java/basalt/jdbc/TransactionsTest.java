package basalt.jdbc;

import static basalt.jdbc.TestConnection.stateOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions at the default isolation. */
class TransactionsTest {
  private TestConnection own;
  private TestConnection other;

  @BeforeEach
  void open(@TempDir Path folder) throws SQLException {
    own = TestConnection.to(folder);
    other = TestConnection.to(folder);
    other.jdbc().setAutoCommit(true);
    other.run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v TINYINT) SPLIT ON (2)",
        "INSERT INTO t VALUES (1, 10), (2, 20)");
  }

  @AfterEach
  void close() throws SQLException {
    own.close();
    other.close();
  }

  private static String all(TestConnection reader) throws SQLException {
    return reader.rows("SELECT * FROM t");
  }

  @Test
  void anInsertStartsATransactionThatTakesInTheWaitingRows() throws SQLException {
    own.run("UPSERT INTO t VALUES (3, 30)");
    assertThat(all(own)).isEqualTo("1:10 2:20");
    assertThat(own.refusal("INSERT INTO t VALUES (4, 40), (3, 0)")).isEqualTo("23505");
    own.run("INSERT INTO t SELECT k + 10, v FROM t WHERE k > 2");
    assertThat(all(own)).isEqualTo("1:10 2:20 3:30 13:30");
    assertThat(all(other)).isEqualTo("1:10 2:20");
    assertThat(own.refusal("CREATE SEQUENCE s")).isEqualTo("25001");
    own.jdbc().setAutoCommit(true);
    assertThat(all(other)).isEqualTo("1:10 2:20 3:30 13:30");
  }

  @Test
  void aCommitThatFailsWritesToNoTable() throws SQLException {
    other.run("CREATE TABLE log (k INTEGER PRIMARY KEY)");
    own.run(
        "UPSERT INTO log VALUES (1)",
        "DELETE FROM t WHERE k = 1",
        "UPSERT INTO t VALUES (2, 0) ON DUPLICATE KEY UPDATE v = v * 10");
    assertThat(stateOf(own.jdbc()::commit)).isEqualTo("22003");
    assertThat(other.refusal("UPDATE t SET v = v * 10")).isEqualTo("22003");
    assertThat(other.refusal("INSERT INTO t VALUES (7, 1), (7, 2)")).isEqualTo("23505");
    assertThat(all(own) + own.rows("SELECT * FROM log")).isEqualTo("1:10 2:20");
  }

  @Test
  void updatesAndRowsReadForThemAreChecked() throws SQLException {
    own.run("UPDATE t SET v = v + 1 WHERE k = 1");
    other.run("UPDATE t SET v = v + 2 WHERE k = 1");
    assertThat(stateOf(own.jdbc()::commit)).isEqualTo("40001");
    assertThat(own.rows("SELECT v FROM t WHERE k = 1 FOR UPDATE")).isEqualTo("12");
    other.run("UPSERT INTO t VALUES (1, 0)");
    own.run("UPSERT INTO t VALUES (2, 12)");
    assertThat(own.refusal("COMMIT")).isEqualTo("40001");
    own.run("INSERT INTO t VALUES (3, 1)");
    other.run("INSERT INTO t VALUES (3, 2)");
    assertThat(own.refusal("COMMIT")).isEqualTo("23505");
    assertThat(all(own)).isEqualTo("1:0 2:20 3:2");
  }

  @Test
  void aScanConflictsOnlyAsFarAsItWasRead() throws SQLException {
    other.run("INSERT INTO t VALUES (5, 50)");
    assertThat(own.rows("SELECT k FROM t WHERE k > 1 ORDER BY k LIMIT 1 FOR UPDATE"))
        .isEqualTo("2");
    own.run("DELETE FROM t WHERE k = 2");
    other.run("INSERT INTO t VALUES (3, 30)");
    own.jdbc().commit();
    assertThat(all(other)).isEqualTo("1:10 3:30 5:50");
  }

  @Test
  void savepointsNest() throws SQLException {
    own.run("UPSERT INTO t VALUES (3, 30)");
    Savepoint outer = own.jdbc().setSavepoint("a \"name\"");
    own.run("DELETE FROM t WHERE k = 3");
    Savepoint inner = own.jdbc().setSavepoint();
    own.run("UPDATE t SET v = NULL");
    own.jdbc().rollback(inner);
    assertThat(all(own)).isEqualTo("1:10 2:20");
    own.jdbc().rollback(outer);
    assertThat(stateOf(() -> own.jdbc().rollback(inner))).isEqualTo("3B001");
    assertThat(stateOf(() -> other.jdbc().rollback(outer))).isEqualTo("3B001");
    own.run("INSERT INTO t VALUES (4, 40)");
    own.jdbc().releaseSavepoint(outer);
    assertThat(stateOf(() -> own.jdbc().rollback(outer))).isEqualTo("3B001");
    own.jdbc().commit();
    assertThat(all(other)).isEqualTo("1:10 2:20 3:30 4:40");
  }

  @Test
  void beginSuspendsAutocommitUntilItsEnd() throws SQLException {
    other.run("START TRANSACTION ISOLATION LEVEL SERIALIZABLE, READ WRITE", "DELETE FROM t");
    assertThat(other.refusal("BEGIN")).isEqualTo("25001");
    assertThat(all(own)).isEqualTo("1:10 2:20");
    other.run("ROLLBACK WORK", "DELETE FROM t WHERE k = 1", "BEGIN READ ONLY");
    assertThat(other.refusal("DELETE FROM t")).isEqualTo("25006");
    assertThat(all(own)).isEqualTo("2:20");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBatchStopsAtItsFirstDuplicate(boolean autoCommit) throws SQLException {
    own.jdbc().setAutoCommit(autoCommit);
    try (PreparedStatement insert = own.jdbc().prepareStatement("INSERT INTO t (k) VALUES (?)")) {
      for (int key : List.of(3, 4, 5, 4, 6)) {
        insert.setInt(1, key);
        insert.addBatch();
      }
      assertThatThrownBy(insert::executeBatch)
          .isInstanceOfSatisfying(
              BatchUpdateException.class,
              e -> {
                assertThat(e.getUpdateCounts()).containsExactly(1, 1, 1);
                assertThat(e.getSQLState()).isEqualTo("23505");
                assertThat(e.getMessage()).contains("K = 4");
              });
    }
    own.jdbc().commit();
    assertThat(other.rows("SELECT k FROM t")).isEqualTo("1 2 3 4 5");
  }

  @Test
  void aResultKeepsItsSnapshotAndOutlivesItsTransaction() throws SQLException {
    other.run("CREATE TABLE u (k INTEGER PRIMARY KEY, v TINYINT)", "INSERT INTO u VALUES (1, 30)");
    try (Statement statement = own.jdbc().createStatement()) {
      statement.setFetchSize(1);
      ResultSet rows = statement.executeQuery("SELECT v FROM t UNION ALL SELECT v FROM u");
      other.run("BEGIN", "UPDATE t SET v = 0", "UPDATE u SET v = 60", "COMMIT");
      assertThat(valuesOf(rows)).containsExactly(10, 20, 30);

      own.run("UPDATE t SET v = 5");
      rows = statement.executeQuery("SELECT v FROM t UNION ALL SELECT v FROM u");
      own.jdbc().commit();
      assertThat(valuesOf(rows)).containsExactly(5, 5, 60);
    }
  }

  private static List<Integer> valuesOf(ResultSet rows) throws SQLException {
    List<Integer> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getInt(1));
    }
    return values;
  }

  @Test
  void aUniqueIndexRefusesDuplicatesButNotNulls() throws SQLException {
    other.run("INSERT INTO t VALUES (3, 10), (4, NULL), (5, NULL)");
    assertThat(other.refusal("CREATE UNIQUE INDEX one ON t (v)")).isEqualTo("23505");
    assertThat(other.rows("SELECT * FROM SYSTEM.INDEXES")).isEmpty();
    other.run(
        "DELETE FROM t WHERE k = 3", "CREATE UNIQUE INDEX one ON t (v)", "UPDATE t SET v = v + 10");
    assertThat(other.refusal("INSERT INTO t VALUES (6, 20)")).isEqualTo("23505");
    assertThat(other.refusal("UPSERT INTO t VALUES (6, 1), (7, 1)")).isEqualTo("23505");
    assertThat(stateOf(() -> own.run("UPDATE t SET v = 30 WHERE k = 4", "COMMIT")))
        .isEqualTo("23505");
    assertThat(all(other)).isEqualTo("1:20 2:30 4:null 5:null");
    DatabaseMetaData metadata = own.jdbc().getMetaData();
    try (ResultSet index = metadata.getIndexInfo(null, null, "T", true, false)) {
      assertThat(index.next()).isTrue();
      assertThat(index.getBoolean("NON_UNIQUE")).isFalse();
    }
  }
}
