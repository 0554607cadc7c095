package basalt.server.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import basalt.api.BasaltException;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.storage.io.ForgetfulDisk;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A disk that unflushed writes have filled gets its room back when their table is dropped. */
@Timeout(120)
class FullDiskTest {
  private static final long DISK_BYTES = 24 << 20;
  private static final TableSchema SMALL = TableSchema.of("small", FamilySchema.of("f"));
  private static final TableSchema BIG = TableSchema.of("big", FamilySchema.of("f"));
  private static final String VALUE = "v".repeat(50_000);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void droppingTheBigTableLetsWritesResume(boolean losesPower) throws IOException {
    ForgetfulDisk disk = new ForgetfulDisk(1).reportingFreeBytes();
    disk.limitFreeBytes(DISK_BYTES);
    TestNode node = new TestNode(disk, "4mb");
    node.admin.createTable(SMALL, List.of());
    node.admin.createTable(BIG, List.of());
    int kept = 0;
    try {
      // The small table has a write in every segment of the log.
      for (int row = 0; ; row++) {
        node.put(row % 20 == 0 ? SMALL.name() : BIG.name(), "r" + row, "f", VALUE);
        kept += row % 20 == 0 ? 1 : 0;
      }
    } catch (BasaltException e) {
      assertThat(e).hasMessageContaining("Writes are refused");
    }
    assertThat(disk.usedBytes()).isGreaterThan(DISK_BYTES * 3 / 4);
    TestNode full = node;
    await()
        .untilAsserted(
            () ->
                assertThat(full.admin.status().get(0).problems())
                    .anyMatch(problem -> problem.contains("the disk is full")));
    if (losesPower) {
      disk = disk.reboot().reportingFreeBytes();
      disk.limitFreeBytes(DISK_BYTES - disk.usedBytes());
      node.close();
      node = new TestNode(disk, "4mb");
    }

    try (TestNode same = node) {
      same.admin.disableTable(BIG.name());
      same.admin.deleteTable(BIG.name());
      await().ignoreExceptions().untilAsserted(() -> same.put(SMALL.name(), "after", "f", VALUE));
      assertThat(same.cells(SMALL.name())).hasSize(kept + 1);
      await().until(() -> same.admin.status().get(0).problems().isEmpty());
    }
  }
}
