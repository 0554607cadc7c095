package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Scan;
import basalt.api.schema.FamilySchema;
import basalt.storage.region.Region;
import java.io.IOException;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class FormerLogsTest {
  /**
   * A region that returns to an earlier owner, which then dies, has that owner's log replayed last.
   */
  @Test
  void areNeededEvenIfTheLastHasOnlyWritesThatWereFlushed() throws IOException {
    TestTable table = TestTable.of(FamilySchema.of("f"));
    table.put("a", "f", "q", "flushed");
    table.flush();
    table.cutPower();
    table.put("b", "f", "q", "only logged");
    Collections.reverse(table.logs);
    table.cutPower();

    Region region = table.regionOf(Bytes.of("b"));
    assertThat(table.scan(Scan.ALL)).hasSize(2);
    assertThat(region.needsFormerLogs()).isTrue();
    table.flush();
    assertThat(region.needsFormerLogs()).isFalse();
  }
}
