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
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TakeoverTest {
  /**
   * The heir never learns of a write that skipped the log, and gives its sequence number to
   * another. If the late manifest counted, the next owner would take that other write for flushed.
   */
  @Test
  void aManifestThatAFormerOwnerPublishesLateDoesNotCount() throws IOException {
    TestTable table =
        new TestTable(
            1,
            new ForgetfulDisk(1).shared(),
            TestTable.SMALL,
            TableSchema.of("t", FamilySchema.of("f")));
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
}
