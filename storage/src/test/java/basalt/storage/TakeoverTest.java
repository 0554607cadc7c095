package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Durability;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.storage.io.ForgetfulDisk;
import basalt.storage.region.Region;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TakeoverTest {
  /**
   * The heir never learns of a write that skipped the log, and gives its sequence number to
   * another. If the late manifest counted, the next owner would take that other write for flushed.
   */
  @Test
  void aManifestThatAFormerOwnerPublishesLateDoesNotCount() throws IOException {
    TestTable table = sharedTable();
    Bytes unlogged = Bytes.of("unlogged");
    table.write(Mutation.put(unlogged).value("f", "q", unlogged).durability(Durability.SKIP_WAL));
    Region paused = table.regionOf(unlogged);
    ManualWorkers pausedWorkers = table.workers;

    table.open();
    table.put("acknowledged", "f", "q", "by the heir");
    int manifests = table.files(".manifest").size();
    CompletableFuture<?> lateFlush = paused.flush();
    pausedWorkers.runUntil(lateFlush::isDone);
    assertThat(table.files(".manifest")).hasSize(manifests + 1);

    table.open();
    assertThat(table.scan(Scan.ALL))
        .extracting(cell -> cell.row().toText())
        .containsExactly("acknowledged");
  }

  /** The former owner's late manifest names other files, with the same writes. */
  @Test
  void aRegionThatWasHandedOverServesBeforeItsManifestAndLosesNothing() throws IOException {
    TestTable table = sharedTable();
    for (String row : List.of("a", "b")) {
      table.put(row, "f", "q", "by the former owner");
      table.flush();
    }
    Region former = table.regionOf(Bytes.of("a"));
    ManualWorkers formerWorkers = table.workers;
    List<String> manifests = table.files(".manifest");

    table.handOver();
    assertThat(table.files(".manifest")).isEqualTo(manifests);
    assertThat(table.scan(Scan.ALL)).hasSize(2);
    table.put("c", "f", "q", "by the new owner");
    CompletableFuture<?> lateCompaction = former.compact(null, true);
    formerWorkers.runUntil(lateCompaction::isDone);

    table.open();
    table.sweep();
    assertThat(table.scan(Scan.ALL))
        .extracting(cell -> cell.row().toText())
        .containsExactly("a", "b", "c");
  }

  private static TestTable sharedTable() throws IOException {
    TestTable table =
        new TestTable(
            1,
            new ForgetfulDisk(1).shared(),
            TestTable.SMALL,
            TableSchema.of("t", FamilySchema.of("f")));
    table.flush();
    return table;
  }
}
