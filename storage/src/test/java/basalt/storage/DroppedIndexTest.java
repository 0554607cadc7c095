package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Bytes;
import basalt.api.schema.FamilySchema;
import basalt.storage.index.IndexedRow;
import basalt.storage.index.UnsettledKeys;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class DroppedIndexTest {
  @Test
  void itsLastEntriesAreSettledWithoutWaitingForAManifest() throws IOException {
    TestTable table = TestTable.of(FamilySchema.of("f"));
    Bytes row = Bytes.of("a");
    table.put("a", "f", "q", "1");
    table.disk.refuseManifests();
    assertThatThrownBy(table::flush).hasMessageContaining("Cannot flush");

    List<UnsettledKeys> ofDroppedIndex =
        List.of(new UnsettledKeys(new IndexedRow(7, row), List.of(row)));
    CompletableFuture<Void> settled =
        CompletableFuture.runAsync(() -> table.regionOf(row).indexes().settle(ofDroppedIndex));
    CompletableFuture<Void> inTime = settled.orTimeout(10, TimeUnit.SECONDS);
    while (!inTime.isDone()) {
      table.workers.settle();
    }
    assertThat(inTime).isCompleted();
  }
}
