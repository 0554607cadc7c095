package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.admin.Snapshot;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.sql.value.SqlError;
import java.util.List;
import org.junit.jupiter.api.Test;

class DefinitionsTest extends OnDatabase {
  @Test
  void aViewReadsWhatAnotherClientPut() {
    database
        .admin()
        .createTable(
            TableSchema.of("visits", FamilySchema.of("f"), FamilySchema.of("g")), List.of());
    Table table = database.table("visits");
    table.write(
        Mutation.put(Bytes.of("ann"))
            .value("f", "city", Bytes.of("Oslo"))
            .value("f", "count", Bytes.of(3L)));
    table.write(Mutation.put(Bytes.of("bob")).value("g", "other", Bytes.of("x")));
    assertThat(sql.refusal(SqlError.NO_TABLE, "SELECT * FROM visits"))
        .contains("differs only by case");
    assertThat(sql.refusal(SqlError.NO_TABLE, "SELECT * FROM \"visits\"")).contains("CREATE VIEW");
    assertThat(
            sql.refusal(
                SqlError.NO_COLUMN,
                "CREATE VIEW \"visits\" (k VARCHAR PRIMARY KEY, f.city VARCHAR)"))
        .contains("differs only by case");

    sql.run(
        "CREATE VIEW \"visits\" (k VARCHAR PRIMARY KEY, \"f\".\"city\" VARCHAR, \"f\".\"count\""
            + " UNSIGNED_LONG)",
        "CREATE INDEX x ON \"visits\" (\"city\")");
    table.write(
        Mutation.put(Bytes.of("cy"))
            .value("f", "city", Bytes.of("Oslo"))
            .value("f", "count", Bytes.of("12")));
    assertThat(sql.rows("SELECT * FROM \"visits\" WHERE k < 'c'"))
        .containsExactly("ann|Oslo|3", "bob|NULL|NULL");
    assertThat(sql.rows("SELECT k FROM \"visits\" WHERE k = 'bob' AND \"city\" IS NULL"))
        .containsExactly("bob");
    assertThat(sql.rows("SELECT k FROM \"visits\" WHERE \"city\" = 'Oslo'"))
        .containsExactly("ann", "cy");
    assertThat(sql.refusal(SqlError.BAD_VALUE, "SELECT * FROM \"visits\""))
        .contains("count", "'cy'");
    sql.refusal(SqlError.READ_ONLY, "DELETE FROM \"visits\"");

    sql.run("DROP VIEW \"visits\"");
    assertThat(database.admin().indexes(table.name())).isEmpty();
    assertThat(table.scan(Scan.ALL)).hasSize(3);
  }

  @Test
  void optionsReachTheTableAndItsFamilies() {
    sql.run(
        "CREATE TABLE s.t (k INTEGER PRIMARY KEY, a.x INTEGER, b.y INTEGER) b.VERSIONS = 5,"
            + " VERSIONS = 2, TTL = 900, SALT_BUCKETS = 4");
    TableSchema schema = database.admin().table(TableName.of("S:T")).schema();
    assertThat(schema.families()).extracting(FamilySchema::versions).containsExactly(2, 5);
    assertThat(schema.families()).extracting(FamilySchema::ttlMillis).containsOnly(900_000L);
    assertThat(schema.saltBuckets()).isEqualTo(4);
    sql.refusal(SqlError.SCHEMA, "DROP SCHEMA s");
    sql.run("USE s", "DROP TABLE t", "USE DEFAULT", "DROP SCHEMA s");
    assertThat(sql.rows("SHOW SCHEMAS")).isEmpty();
  }

  @Test
  void aDroppedColumnLeavesNoCellsAndNoIndex() {
    sql.run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, a INTEGER, secret VARCHAR)",
        "CREATE INDEX by_secret ON t (secret)",
        "CREATE INDEX by_a ON t (a) INCLUDE (secret)",
        "UPSERT INTO t VALUES (1, 2, 'hidden')",
        "CREATE VIEW v AS SELECT * FROM t WHERE a = 2");
    assertThat(sql.refusal(SqlError.INVALID, "ALTER TABLE t DROP COLUMN a")).contains("view V");
    sql.run("ALTER TABLE t DROP COLUMN secret");
    assertThat(database.table("T").scan(Scan.ALL))
        .flatExtracting(Row::cells)
        .extracting(cell -> cell.qualifier().toText())
        .containsExactly("A", "_0");
    assertThat(sql.rows("SELECT DISTINCT index_name FROM system.indexes")).containsExactly("BY_A");
    assertThat(sql.rows("SELECT * FROM v")).containsExactly("1|2");
  }

  @Test
  void aViewMayBeOfAnyQuery() {
    numbers(10, "");
    sql.run(
        "CREATE VIEW totals AS SELECT m, SUM(i) total FROM n GROUP BY m",
        "CREATE VIEW large AS SELECT * FROM totals WHERE total > 8");
    assertThat(sql.rows("SELECT * FROM large")).containsExactly("1|9", "2|11");
    assertThat(sql.rows("SELECT column_name FROM system.columns WHERE table_name = 'LARGE'"))
        .containsExactly("M", "TOTAL");
    sql.refusal(SqlError.READ_ONLY, "DELETE FROM totals");
    sql.refusal(SqlError.INVALID, "DROP VIEW totals");
    sql.run("DROP VIEW totals CASCADE");
    assertThat(sql.rows("SHOW TABLES")).containsExactly("NULL|N|TABLE|0");
  }

  @Test
  void definitionsGoWithTheirTableThroughSnapshotsAndRestarts() {
    numbers(3, "");
    sql.run("CREATE VIEW odd AS SELECT * FROM n WHERE m = 1");
    database
        .admin()
        .takeSnapshot(new Snapshot("before", TableName.of("N"), Snapshot.Kind.FLUSH, 0, 0, ""));
    sql.run("ALTER TABLE n DROP COLUMN s", "DELETE FROM n");
    database.admin().cloneSnapshot("before", TableName.of("COPY"));
    close();
    open();
    assertThat(sql.rows("SELECT * FROM copy WHERE i = 1")).containsExactly("1|1|text 2");
    assertThat(sql.rows("SELECT * FROM odd")).isEmpty();
    sql.run("DROP TABLE copy");
  }

  @Test
  void aSchemaThatWasReadBeforeAChangeCannotUndoIt() {
    sql.run("CREATE TABLE t (k INTEGER PRIMARY KEY)");
    TableSchema stale = database.admin().table(TableName.of("T")).schema();
    sql.run("ALTER TABLE t ADD v INTEGER");
    assertThatThrownBy(() -> database.admin().modifyTable(stale))
        .hasMessageContaining("Read it again");
  }

  @Test
  void aTableThatComesBackOtherwiseSaltedIsReadRightly() {
    try (Sql other = new Sql(database)) {
      for (String options : List.of("SALT_BUCKETS = 4", "", "SALT_BUCKETS = 2")) {
        numbers(20, options);
        assertThat(other.rows("SELECT SUM(i) FROM n")).containsExactly("190");
        sql.run("DROP TABLE n");
      }
    }
  }
}
