package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.sql.value.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WritesTest extends OnDatabase {
  @Test
  void rowsWaitForTheCommitAndAreNeverDroppedInSilence() {
    sql.run("CREATE TABLE t (k INTEGER PRIMARY KEY, v TINYINT)");
    sql.session.setAutoCommit(false);
    sql.run("UPSERT INTO t VALUES (1, 1), (2, 2)");
    assertThat(sql.refusal(SqlError.OUT_OF_RANGE, "UPSERT INTO t VALUES (3, 3), (4, 400)"))
        .contains("Column V");
    assertThat(sql.rows("SELECT * FROM t")).isEmpty();
    sql.session.commit();
    assertThat(sql.rows("SELECT k FROM t")).containsExactly("1", "2");

    sql.run("DELETE FROM t");
    sql.session.rollback();
    sql.run("UPSERT INTO t VALUES (5, 5)");
    assertThatThrownBy(sql.session::close).hasMessageContaining("1 uncommitted row");
    assertThat(sql.rows("SELECT k FROM t")).containsExactly("1", "2");
  }

  @Test
  void deletingByKeyRemovesARowThatStillWaits() {
    sql.run(
        "CREATE TABLE t (a VARCHAR, k INTEGER NOT NULL, v INTEGER CONSTRAINT pk PRIMARY KEY (a, k"
            + " DESC)) SALT_BUCKETS = 2",
        "UPSERT INTO t VALUES ('x', 0, 0)");
    sql.session.setAutoCommit(false);
    sql.run("UPSERT INTO t VALUES ('x', 1, 1), ('x', 2, 2), ('x', 3, 3), ('x', 4, 4)");
    assertThat(sql.run("DELETE FROM t WHERE a = 'x' AND k IN (0, 1, 2, 3, 9) AND k % 5 <> 2"))
        .isOne();
    sql.run(
        "DELETE FROM t WHERE a = 'x' AND k = 4 AND v IS NULL",
        "UPSERT INTO t (a, k) VALUES ('x', 3)");
    sql.session.commit();
    assertThat(sql.rows("SELECT k, v FROM t ORDER BY k")).containsExactly("2|2", "3|NULL", "4|4");
  }

  @Test
  void aCommitDoesNotWriteToATableThatTookTheNameOfItsOwn() {
    sql.run("CREATE TABLE t (k INTEGER PRIMARY KEY)");
    sql.session.setAutoCommit(false);
    sql.run("UPSERT INTO t VALUES (1)", "DROP TABLE t", "CREATE TABLE t (k BIGINT PRIMARY KEY)");
    assertThatThrownBy(sql.session::commit).hasMessageContaining("dropped before the commit");
    assertThat(sql.rows("SELECT * FROM t")).isEmpty();
  }

  @Test
  void aBatchKeepsWhatCameBeforeAFailureAndSeesItsOwnRows() {
    sql.run("CREATE TABLE t (k INTEGER PRIMARY KEY)");
    List<Long> counts = new ArrayList<>();
    List<Command> batch =
        Stream.of(
                "VALUES (1)",
                "VALUES (2)",
                "SELECT k + 10 FROM t",
                "VALUES (3)",
                "VALUES (NULL)",
                "VALUES (4)")
            .map(source -> Command.of("UPSERT INTO t " + source))
            .toList();
    assertThatThrownBy(() -> sql.session.executeBatch(batch, counts::add))
        .hasMessageContaining("cannot be NULL");
    assertThat(counts).containsExactly(1L, 1L, 2L, 1L);
    assertThat(sql.rows("SELECT * FROM t")).containsExactly("1", "2", "3", "11", "12");
  }

  @Test
  void nullDiffersFromTheDefaultThroughAnIndexToo() {
    sql.run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v DECIMAL(5,2) DEFAULT 1 + 1)",
        "CREATE INDEX x ON t (v)",
        "UPSERT INTO t (k) VALUES (1)",
        "UPSERT INTO t VALUES (2, NULL)",
        "UPSERT INTO t VALUES (3, 1.995)");
    assertThat(sql.rows("SELECT k FROM t WHERE v = 2")).containsExactly("1", "3");
    assertThat(sql.rows("SELECT k FROM t WHERE v IS NULL")).containsExactly("2");
    assertThat(sql.rows("SELECT k FROM t ORDER BY v, k LIMIT 2")).containsExactly("2", "1");
    assertThat(sql.refusal(SqlError.TYPE_MISMATCH, "UPSERT INTO t (k) VALUES (1.5)"))
        .contains("not a whole number");
  }

  @Test
  void onDuplicateKeyLosesNoUpdateBesideAnotherClient() {
    sql.run("CREATE TABLE t (k VARCHAR PRIMARY KEY, n UNSIGNED_LONG)");
    inParallel(
        4,
        (own, thread) -> {
          for (int i = 0; i < 100; i++) {
            own.run("UPSERT INTO t VALUES ('a', 1) ON DUPLICATE KEY UPDATE n = n + 1");
            database
                .table("T")
                .write(Mutation.increment(Bytes.of("a")).value("0", "N", Bytes.of(1L)));
          }
        });
    assertThat(sql.rows("SELECT n FROM t")).containsExactly("800");
  }

  @Test
  void sequencesGiveNoValueTwiceAndLeaveNoGapAfterACleanClose() {
    sql.run(
        "CREATE SEQUENCE s CACHE 7",
        "CREATE SEQUENCE quiet",
        "CREATE SEQUENCE ring MINVALUE 1 MAXVALUE 2 CYCLE");
    Set<String> values = ConcurrentHashMap.newKeySet();
    inParallel(
        4,
        (own, thread) ->
            IntStream.range(0, 50)
                .forEach(i -> values.addAll(own.rows("SELECT NEXT VALUE FOR s"))));
    assertThat(values).hasSize(200);

    inParallel(1, (own, thread) -> own.rows("SELECT NEXT VALUE FOR quiet"));
    assertThat(sql.rows("SELECT NEXT VALUE FOR quiet")).containsExactly("2");
    inParallel(
        1, (own, thread) -> own.run("ALTER SEQUENCE quiet RESTART WITH 9223372036854775807"));
    assertThat(sql.rows("SELECT NEXT VALUE FOR quiet")).containsExactly("9223372036854775807");
    sql.refusal(SqlError.OUT_OF_RANGE, "SELECT NEXT VALUE FOR quiet");
    assertThat(sql.rows("SELECT CURRENT VALUE FOR ring, NEXT VALUE FOR ring FROM (VALUES 1, 2, 3)"))
        .containsExactly("1|1", "2|2", "1|1");
    sql.refusal(SqlError.INVALID, "SELECT 1 WHERE NEXT VALUE FOR ring > 0");
  }

  @Test
  void changesToOneTableFromManyPlacesAllStay() {
    sql.run("CREATE TABLE t (k INTEGER PRIMARY KEY)");
    inParallel(
        4,
        (own, thread) ->
            IntStream.range(0, 5)
                .forEach(i -> own.run("ALTER TABLE t ADD c%d_%d INTEGER".formatted(thread, i))));
    assertThat(sql.rows("SELECT COUNT(*) FROM system.columns")).containsExactly("21");
  }

  private void inParallel(int threads, ObjIntConsumer<Sql> work) {
    IntStream.range(0, threads)
        .mapToObj(
            thread ->
                CompletableFuture.runAsync(
                    () -> {
                      try (Sql own = new Sql(database)) {
                        work.accept(own, thread);
                      }
                    },
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  @Test
  void updateTakesAliasesSubqueriesSequencesViewsAndLimits() {
    numbers(4, "");
    sql.run("CREATE SEQUENCE q START WITH 50", "CREATE VIEW ones AS SELECT * FROM n WHERE m = 1");
    assertThat(sql.run("UPDATE ones SET s = 'one'")).isOne();
    assertThat(
            sql.run(
                "UPDATE n AS a SET a.m = (SELECT SUM(i) FROM n WHERE i <= a.i), s = NULL WHERE i >"
                    + " 1"))
        .isEqualTo(2);
    assertThat(sql.run("UPDATE n SET m = NEXT VALUE FOR q, s = 'was ' || m ORDER BY m LIMIT 1"))
        .isOne();
    assertThat(sql.run("UPDATE n SET m = 0 WHERE i = 9")).isZero();
    assertThat(sql.rows("SELECT * FROM n"))
        .containsExactly("0|50|was 0", "1|1|one", "2|3|NULL", "3|6|NULL");
    sql.refusal(SqlError.INVALID, "UPDATE n SET i = 1");
    sql.refusal(SqlError.INVALID, "UPDATE ones SET m = 2");
    sql.refusal(SqlError.GROUPING, "UPDATE n SET m = SUM(m)");
    sql.refusal(SqlError.TYPE_MISMATCH, "UPDATE n SET m = s");
  }

  @Test
  void autocommitShowsNoConflict() {
    numbers(2, "TRANSACTION_PROVIDER = 'OMID'");
    inParallel(
        4,
        (own, thread) -> {
          for (int i = 0; i < 25; i++) {
            own.run(
                "UPDATE n SET m = m + 1",
                "UPSERT INTO n VALUES (0, 0), (1, 0) ON DUPLICATE KEY UPDATE m = m + 1",
                "UPSERT INTO n (i, m) SELECT i, m + 1 FROM n");
            assertThat(own.text("SELECT b.m - a.m FROM n a, n b WHERE a.i = 0 AND b.i = 1"))
                .isEqualTo("1");
          }
        });
    assertThat(sql.rows("SELECT m FROM n")).containsExactly("300", "301");
  }
}
