package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.admin.RegionLocation;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What a statement costs, counted in pages of store files. */
class WorkTest extends OnDatabase {
  private static final TableName NAME = TableName.of("T");
  private static final int ROWS = 200;

  @Test
  void aQueryOfASmallFamilyDoesNotPayForALargeOne() {
    fill(20_000);
    long ofAll = pagesOf("SELECT COUNT(text) FROM t", "200");
    assertThat(ofAll).isGreaterThan(40);
    assertThat(pagesOf("SELECT SUM(n) FROM t", "19900")).isLessThan(ofAll / 5);
    assertThat(pagesOf("SELECT k FROM t WHERE n = 7 AND k > 3", "7")).isLessThan(ofAll / 5);
  }

  @Test
  void largeValuesAreNotReadToLearnThatARowExists() {
    fill(140_000);
    long ofAll = pagesOf("SELECT COUNT(text) FROM t", "200");
    // Each value has a page of its own, apart from its key.
    long ofKeys = ofAll - ROWS + 5;
    assertThat(pagesOf("SELECT COUNT(*) FROM t", "201")).isLessThan(ofKeys);
    assertThat(pagesOf("SELECT k FROM t WHERE n IS NULL", "-1")).isLessThan(ofKeys);
  }

  @Test
  void aWriteOfNoIndexedColumnReadsItsRowOnce() {
    sql.run(
        "CREATE TABLE t (k VARCHAR PRIMARY KEY, a VARCHAR)",
        "CREATE LOCAL INDEX i ON t (a)",
        "UPSERT INTO t VALUES ('r', 'x')");
    flush();
    Table table = database.table(NAME);
    table.get(Bytes.of("r"));
    long ofGet = pagesOf(() -> table.get(Bytes.of("r")));
    assertThat(
            pagesOf(
                () -> table.write(Mutation.put(Bytes.of("r")).value("0", "other", Bytes.of("y")))))
        .isLessThan(2 * ofGet);
  }

  /** The large family comes first by name, and has SQL's marker. One row has only that family. */
  private void fill(int textBytes) {
    sql.run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, a.text VARCHAR, b.n INTEGER)",
        "UPSERT INTO t (k) VALUES (-1)");
    Parameter text = Parameter.of("x".repeat(textBytes));
    sql.session.executeBatch(
        LongStream.range(0, ROWS)
            .mapToObj(
                i ->
                    new Command(
                        "UPSERT INTO t VALUES (?, ?, ?)", List.of(Sql.of(i), text, Sql.of(i))))
            .toList(),
        rows -> {});
    flush();
  }

  private void flush() {
    database
        .admin()
        .flush(database.admin().regions(NAME).stream().map(RegionLocation::region).toList());
  }

  private long pagesOf(String query, String answer) {
    return pagesOf(() -> assertThat(sql.text(query)).isEqualTo(answer));
  }

  private long pagesOf(Runnable work) {
    long before = pagesRead();
    work.run();
    return pagesRead() - before;
  }
}
