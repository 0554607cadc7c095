package basalt.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The anomalies that Martin Kleppmann's Hermitage lists, in each way into a full transaction. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HermitageTest {
  enum Way {
    BEGIN,
    REPEATABLE_READ,
    SERIALIZABLE,
    TRANSACTIONAL_TABLE
  }

  private TestConnection plain;
  private TestConnection ada;
  private TestConnection bob;
  private TestConnection eve;

  @BeforeAll
  void open(@TempDir Path folder) throws SQLException {
    plain = TestConnection.to(folder);
    ada = TestConnection.to(folder);
    bob = TestConnection.to(folder);
    eve = TestConnection.to(folder);
    plain.jdbc().setAutoCommit(true);
    for (Way way : Way.values()) {
      plain.run(
          "CREATE TABLE \"%s\".t (k INTEGER PRIMARY KEY, v INTEGER) TRANSACTIONAL = %s SPLIT ON (2)"
              .formatted(way, way == Way.TRANSACTIONAL_TABLE));
    }
  }

  @AfterAll
  void close() throws SQLException {
    for (TestConnection each : List.of(ada, bob, eve, plain)) {
      each.close();
    }
  }

  private void start(Way way) throws SQLException {
    plain.jdbc().setSchema(way.name());
    plain.run("DELETE FROM t", "INSERT INTO t VALUES (1, 100), (2, 200)");
    for (TestConnection each : List.of(ada, bob, eve)) {
      each.jdbc().rollback();
      each.jdbc().setSchema(way.name());
      each.jdbc().setAutoCommit(way == Way.BEGIN);
      each.jdbc()
          .setTransactionIsolation(
              switch (way) {
                case REPEATABLE_READ -> Connection.TRANSACTION_REPEATABLE_READ;
                case SERIALIZABLE -> Connection.TRANSACTION_SERIALIZABLE;
                default -> Connection.TRANSACTION_READ_COMMITTED;
              });
      if (way == Way.BEGIN) {
        each.run("BEGIN");
      }
    }
  }

  private static String all(TestConnection reader) throws SQLException {
    return reader.rows("SELECT * FROM t");
  }

  private static String at(int key, TestConnection reader) throws SQLException {
    return reader.rows("SELECT v FROM t WHERE k = " + key);
  }

  /** Afterwards the loser sees only what is committed. */
  private void loses(TestConnection loser, String committed) throws SQLException {
    assertThatThrownBy(loser.jdbc()::commit)
        .isInstanceOfSatisfying(
            SQLTransactionRollbackException.class,
            e -> assertThat(e.getSQLState()).isEqualTo("40001"));
    assertThat(all(loser)).isEqualTo(committed).isEqualTo(all(plain));
  }

  @ParameterizedTest
  @EnumSource
  void g0WritesDoNotInterleave(Way way) throws SQLException {
    start(way);
    ada.run("UPSERT INTO t VALUES (1, 101)");
    bob.run("UPSERT INTO t VALUES (1, 102)", "UPSERT INTO t VALUES (2, 202)");
    ada.run("UPSERT INTO t VALUES (2, 201)", "COMMIT");
    assertThat(all(plain)).isEqualTo("1:101 2:201");
    bob.run("COMMIT");
    assertThat(all(plain)).isEqualTo("1:102 2:202");
  }

  @ParameterizedTest
  @EnumSource
  void g1aWhatIsRolledBackIsNeverRead(Way way) throws SQLException {
    start(way);
    ada.run("UPDATE t SET v = 0 WHERE k = 1");
    assertThat(all(bob)).isEqualTo("1:100 2:200");
    ada.run("ROLLBACK");
    assertThat(all(bob)).isEqualTo("1:100 2:200").isEqualTo(all(plain));
  }

  @ParameterizedTest
  @EnumSource
  void g1bAValueOnTheWayIsNeverRead(Way way) throws SQLException {
    start(way);
    ada.run("UPDATE t SET v = 0 WHERE k = 1");
    assertThat(at(1, bob)).isEqualTo("100");
    ada.run("UPDATE t SET v = v + 7 WHERE k = 1", "COMMIT");
    assertThat(at(1, bob)).isEqualTo("100");
    assertThat(at(1, plain)).isEqualTo("7");
  }

  @ParameterizedTest
  @EnumSource
  void g1cInformationDoesNotFlowInACircle(Way way) throws SQLException {
    start(way);
    ada.run("UPDATE t SET v = 101 WHERE k = 1");
    bob.run("UPDATE t SET v = 202 WHERE k = 2");
    assertThat(at(2, ada)).isEqualTo("200");
    assertThat(at(1, bob)).isEqualTo("100");
    ada.run("COMMIT");
    loses(bob, "1:101 2:200");
  }

  @ParameterizedTest
  @EnumSource
  void otvATransactionThatWasSeenDoesNotVanish(Way way) throws SQLException {
    start(way);
    ada.run("UPDATE t SET v = v + 1");
    bob.run("UPSERT INTO t VALUES (1, 102)");
    ada.run("COMMIT");
    assertThat(at(1, eve)).isEqualTo("101");
    bob.run("UPSERT INTO t VALUES (2, 202)", "COMMIT");
    assertThat(at(2, eve)).isEqualTo("201");
    assertThat(at(1, eve)).isEqualTo("101");
    eve.run("COMMIT");
  }

  @ParameterizedTest
  @EnumSource
  void pmpAPredicateKeepsItsRows(Way way) throws SQLException {
    start(way);
    assertThat(ada.rows("SELECT k FROM t WHERE v > 250")).isEmpty();
    bob.run("INSERT INTO t VALUES (3, 300)", "COMMIT");
    assertThat(ada.rows("SELECT COUNT(*) FROM t WHERE v >= 200")).isEqualTo("1");
    ada.run("COMMIT");
  }

  @ParameterizedTest
  @EnumSource
  void pmpAWritesPredicateKeepsItsRows(Way way) throws SQLException {
    start(way);
    ada.run("UPDATE t SET v = v + 100");
    assertThat(bob.run("DELETE FROM t WHERE v = 200")).isOne();
    ada.run("COMMIT");
    loses(bob, "1:200 2:300");
  }

  @ParameterizedTest
  @EnumSource
  void p4NoUpdateIsLost(Way way) throws SQLException {
    start(way);
    assertThat(at(1, ada)).isEqualTo(at(1, bob));
    ada.run("UPSERT INTO t VALUES (1, 101)");
    bob.run("UPSERT INTO t VALUES (1, 101)");
    ada.run("COMMIT");
    loses(bob, "1:101 2:200");
  }

  @ParameterizedTest
  @EnumSource
  void gSingleReadsAreNotSkewed(Way way) throws SQLException {
    start(way);
    assertThat(at(1, ada)).isEqualTo("100");
    bob.run("UPDATE t SET v = 150", "COMMIT");
    assertThat(at(2, ada)).isEqualTo("200");
    assertThat(ada.rows("SELECT k FROM t WHERE v = 150")).isEmpty();
    ada.run("COMMIT");
  }

  @ParameterizedTest
  @EnumSource
  void gSingleAWriteDoesNotGoByAStaleRow(Way way) throws SQLException {
    start(way);
    assertThat(at(1, ada)).isEqualTo("100");
    bob.run("UPDATE t SET v = 150", "COMMIT");
    assertThat(ada.run("DELETE FROM t WHERE v = 200")).isOne();
    loses(ada, "1:150 2:150");
  }

  @ParameterizedTest
  @EnumSource
  void g2ItemWritesAreNotSkewed(Way way) throws SQLException {
    start(way);
    String sum = "SELECT SUM(v) FROM t WHERE k IN (1, 2)";
    assertThat(ada.rows(sum)).isEqualTo(bob.rows(sum));
    ada.run("UPDATE t SET v = v - 300 WHERE k = 1");
    bob.run("UPDATE t SET v = v - 300 WHERE k = 2");
    ada.run("COMMIT");
    loses(bob, "1:-200 2:200");
  }

  @ParameterizedTest
  @EnumSource
  void g2ThereAreNoPhantoms(Way way) throws SQLException {
    start(way);
    String count = "SELECT COUNT(*) FROM t WHERE v < 0";
    assertThat(ada.rows(count)).isEqualTo(bob.rows(count));
    ada.run("INSERT INTO t VALUES (3, -1)");
    bob.run("INSERT INTO t VALUES (4, -1)");
    ada.run("COMMIT");
    loses(bob, "1:100 2:200 3:-1");
  }

  @ParameterizedTest
  @EnumSource
  void g2AReaderClosesNoCycle(Way way) throws SQLException {
    start(way);
    assertThat(all(ada)).isEqualTo("1:100 2:200");
    bob.run("UPDATE t SET v = 0 WHERE k = 2", "COMMIT");
    assertThat(all(eve)).isEqualTo("1:100 2:0");
    eve.run("COMMIT");
    ada.run("UPDATE t SET v = 0 WHERE k = 1");
    loses(ada, "1:100 2:0");
  }
}
