package basalt.server.control;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import basalt.api.TableName;
import basalt.api.admin.Snapshot;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.server.Verification;
import basalt.storage.io.ForgetfulDisk;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * The power fails at each step of a salvage. The next one ends the same, and no damaged byte is
 * gone.
 */
@Timeout(300)
class SalvageCrashTest {
  private static final List<String> TABLES = List.of("block", "manifest", "log");

  @Test
  void aSalvageThatIsCutShortCanBeRunAgain() throws IOException {
    ForgetfulDisk damaged = damagedDisk();
    List<String> given =
        damaged.paths().stream()
            .filter(path -> path.endsWith(".store") && !path.contains("/log/"))
            .toList();
    boolean wasCut = true;
    for (int step = 0; wasCut; step++) {
      ForgetfulDisk disk = damaged.reboot();
      try (TestNode node = new TestNode(disk)) {
        disk.losePowerAfter(step);
        wasCut = catchThrowable(node::salvage) != null;
        disk = disk.reboot();
      }
      try (TestNode node = new TestNode(disk)) {
        node.salvage();
        assertThat(node.cells(TableName.of("block")).keySet())
            .as("step %d", step)
            .containsExactly("a/f", "c/f");
        assertThat(node.cells(TableName.of("manifest")))
            .as("step %d: from the log", step)
            .hasSize(3);
        assertThat(node.cells(TableName.of("log")).keySet())
            .as("step %d", step)
            .containsExactly("a/f", "c/f");
        node.admin.cloneSnapshot("s", TableName.of("clone"));
        assertThat(node.cells(TableName.of("clone"))).isEqualTo(node.cells(TableName.of("block")));
      }
      assertThat(Verification.run(disk, files -> {}).damage())
          .as("step %d", step)
          .allMatch(damage -> damage.startsWith("Log"));
      for (String path : given) {
        assertThat(disk.content("set-aside" + path.substring(path.lastIndexOf('/'))))
            .isEqualTo(damaged.content(path));
      }
    }
  }

  private static ForgetfulDisk damagedDisk() throws IOException {
    ForgetfulDisk running = new ForgetfulDisk(1);
    ForgetfulDisk disk;
    try (TestNode node = new TestNode(running)) {
      for (String table : TABLES) {
        TableSchema schema = TableSchema.of(table, FamilySchema.of("f").with("BLOCKSIZE", "40"));
        node.admin.createTable(schema, List.of());
        for (String row : List.of("a", "b", "c")) {
          node.put(schema.name(), row, "f", (table + " " + row + " ").repeat(5));
        }
        if (!table.equals("log")) {
          node.admin.flush(node.regions(schema.name()));
        }
      }
      node.admin.takeSnapshot(Snapshot.of("s", TableName.of("block")));
      node.admin.sweep();
      disk = running.reboot();
    }
    for (String path : disk.paths()) {
      String content = new String(disk.content(path), ISO_8859_1);
      if (path.contains("/manifest/") && path.contains(".manifest")) {
        disk.flipBit(path, 10);
      } else if (path.endsWith(".log") && content.contains("log b")) {
        disk.flipBit(path, content.indexOf("log b"));
      } else if (path.endsWith(".store") && content.contains("block b")) {
        disk.flipBit(path, content.indexOf("block b"));
      }
    }
    return disk;
  }
}
