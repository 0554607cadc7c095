package basalt.server.control;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.server.Verification;
import basalt.storage.io.ForgetfulDisk;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Checks a server that replaces all files of a table whenever one file has been checked. */
@Timeout(60)
class VerificationTest {
  private static final TableSchema BUSY = TableSchema.of("busy", FamilySchema.of("f"));
  private static final List<String> ROWS = List.of("a", "b", "c", "d", "e");

  private final ForgetfulDisk disk = new ForgetfulDisk(1);
  private TestNode node;

  @BeforeEach
  void start() throws IOException {
    node = new TestNode(disk);
    node.admin.createTable(BUSY, ROWS.stream().skip(1).map(Bytes::of).toList());
    replaceFiles();
  }

  @AfterEach
  void stop() {
    node.close();
  }

  @Test
  void replacedFilesAreNoDamage() throws IOException {
    Verification.Report report = Verification.run(disk, files -> replaceFiles());
    assertThat(report.damage()).isEmpty();
    assertThat(report.files()).isEqualTo(ROWS.size());
  }

  @Test
  void realDamageIsNamedAlone() throws IOException {
    TableSchema quiet = TableSchema.of("quiet", FamilySchema.of("f"));
    node.admin.createTable(quiet, List.of());
    node.put(quiet.name(), "row", "f", "value");
    node.admin.flush(node.regions(quiet.name()));
    String damaged = storeFilesOf("quiet").iterator().next();
    disk.flipBit(damaged, 20);

    assertThat(Verification.run(disk, files -> replaceFiles()).damage())
        .singleElement()
        .asString()
        .contains(damaged);
  }

  private void replaceFiles() {
    Set<String> old = storeFilesOf("busy");
    ROWS.forEach(row -> node.put(BUSY.name(), row, "f", "value"));
    List<RegionInfo> regions = node.regions(BUSY.name());
    node.admin.flush(regions);
    regions.forEach(node::compact);
    TestCluster.await(
        () -> {
          node.admin.sweep();
          return storeFilesOf("busy").stream().noneMatch(old::contains);
        });
  }

  private Set<String> storeFilesOf(String table) {
    return disk.paths().stream()
        .filter(path -> path.contains("/" + table + "/") && path.endsWith(".store"))
        .collect(Collectors.toSet());
  }
}
