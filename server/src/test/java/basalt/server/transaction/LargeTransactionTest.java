package basalt.server.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.Transaction;
import basalt.api.admin.Snapshot;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Transactions that send their writes ahead, here in tiny batches. */
class LargeTransactionTest extends OpenDatabase {
  private static final List<String> ROWS =
      List.of("a", "b", "c", "d", "e", "v", "w", "x", "y", "z");

  private Transaction writeAll(String value) {
    Transaction large = database.begin().inKeyOrder(200);
    ROWS.forEach(row -> large.table("t").write(put(row, value)));
    return large;
  }

  private void assertAll(String value) {
    assertThat(shown(plain.scan(Scan.ALL)))
        .isEqualTo(ROWS.stream().map(row -> row + "=" + value).toList());
  }

  @Test
  void readersAreNotHeldUpAndSeeNothingUntilTheCommit() {
    writeAll("old").commit();
    Transaction large = writeAll("new");
    Transaction reader = database.begin();
    assertAll("old");
    admin.takeSnapshot(Snapshot.of("s", plain.name()));
    assertFails(
        ErrorCode.DEADLINE_EXCEEDED,
        () -> plain.withTimeout(Duration.ofMillis(300)).write(put("b", "plain")));
    large.commit();
    assertAll("new");
    admin.cloneSnapshot("s", TableName.of("clone"));
    assertThat(shown(reader.table("t").scan(Scan.ALL)))
        .isEqualTo(shown(database.table("clone").scan(Scan.ALL)))
        .contains("a=old", "z=old");
  }

  @Test
  void batchesSurviveFlushesSplitsMergesAndCompactions() {
    createIndex(IndexSchema.on("i", IndexSchema.Column.of("f", "n")));
    Transaction large = writeAll("new");
    admin.flush(regions());
    admin.split(regions().get(0), Optional.of(Bytes.of("b")));
    admin.merge(regions().subList(1, 3));
    regions().forEach(region -> admin.compact(region, Optional.empty(), true));
    large.commit();
    reopen();
    assertAll("new");
    assertThat(plain.scan(IndexScan.of("i", Bytes.of("new"))).stream()).hasSameSizeAs(ROWS);
  }

  @Test
  void aRollbackFreesTheRowsAtOnce() {
    writeAll("dropped").rollback();
    plain.withTimeout(Duration.ofSeconds(2)).write(put("b", "plain"));
    assertThat(shown(plain.scan(Scan.ALL))).containsExactly("b=plain");
  }

  @Test
  void aConflictAtTheEndWritesNothing() {
    Transaction large = database.begin().inKeyOrder(200);
    large.table("t").get(Bytes.of("zz"));
    ROWS.forEach(row -> large.table("t").write(put(row, "lost")));
    plain.write(put("zz", "plain"));
    assertFails(ErrorCode.CONFLICT, large::commit);
    assertThat(large.hasCommitted()).isFalse();
    plain.write(put("a", "plain"));
    assertThat(shown(plain.scan(Scan.ALL))).containsExactly("a=plain", "zz=plain");
  }

  @Test
  void aRowThatWasReadAndHasChangedFailsItsBatch() {
    Transaction large = database.begin().inKeyOrder(0);
    large.table("t").get(Bytes.of("a"));
    plain.write(put("a", "plain"));
    assertFails(
        ErrorCode.CONFLICT, () -> ROWS.forEach(row -> large.table("t").write(put(row, "lost"))));
    assertThat(shown(plain.scan(Scan.ALL))).containsExactly("a=plain");
  }

  @Test
  void itCannotComeBackToRowsThatItHasSent() {
    Transaction large = writeAll("dropped");
    assertFails(ErrorCode.WRITE_TOO_BIG, () -> large.table("t").get(Bytes.of("b")));
    assertThat(shown(plain.scan(Scan.ALL))).isEmpty();
  }
}
