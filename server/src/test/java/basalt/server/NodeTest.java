package basalt.server;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.KeyRange;
import basalt.api.TableName;
import basalt.api.admin.RegionLocation;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Randomness;
import basalt.server.coordination.LocalCoordinator;
import basalt.server.settings.Settings;
import basalt.storage.io.ForgetfulDisk;
import basalt.storage.io.ManualClock;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NodeTest {
  private final ForgetfulDisk disk = new ForgetfulDisk(1);
  private final ManualClock clock = new ManualClock();

  @Test
  void runsWithNoNetworkAndKeepsItsIdentityAcrossRestarts() throws IOException {
    TableSchema schema = TableSchema.of("t", FamilySchema.of("f"));
    String clusterId;
    RegionLocation before;
    try (Node node = open()) {
      node.admin().createTable(schema, List.of());
      clusterId = node.clusterId();
      before = node.admin().regions(schema.name()).get(0);
    }
    try (Node node = open()) {
      RegionLocation after = node.admin().regions(schema.name()).get(0);
      assertThat(node.clusterId()).isEqualTo(clusterId);
      assertThat(node.admin().table(schema.name()).schema()).isEqualTo(schema);
      assertThat(after.region()).isEqualTo(before.region());
      assertThat(after.epoch()).isGreaterThan(before.epoch());
    }
    assertThat(disk.openFiles()).isEmpty();
  }

  @Test
  void startsOnAFullDiskSoThatATableCanBeDropped() throws IOException {
    TableSchema schema = TableSchema.of("t", FamilySchema.of("f"));
    try (Node node = open()) {
      node.admin().createTable(schema, List.of());
    }
    disk.limitFreeBytes(0);
    try (Node node = open()) {
      node.admin().disableTable(schema.name());
      node.admin().deleteTable(schema.name());
      assertThat(node.admin().findTable(schema.name())).isEmpty();
    }
  }

  @Test
  void namesOfTablesThatDoNotExistDoNotPileUpInTheLocationCache() throws IOException {
    try (Node node = open()) {
      Database database = node.database();
      database.admin().createTable(TableSchema.of("t", FamilySchema.of("f")), List.of());
      assertThat(database.table("t").shards(KeyRange.ALL)).hasSize(1);
      database
          .admin()
          .split(
              database.admin().regions(TableName.of("t")).get(0).region(),
              Optional.of(Bytes.of("m")));
      assertThat(database.table("t").shards(KeyRange.ALL)).as("from the cache").hasSize(1);

      IntStream.range(0, 20_000).forEach(i -> database.table("missing" + i));

      assertThat(database.table("t").shards(KeyRange.ALL)).as("looked up again").hasSize(2);
    }
  }

  private Node open() throws IOException {
    return Node.open(
        disk,
        NodeRuntime.of(clock, Randomness.SYSTEM),
        Settings.DEFAULTS,
        LocalCoordinator.withoutNetwork(NodeRuntime.of(clock, Randomness.SYSTEM)));
  }
}
