package basalt.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.ErrorCode;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.access.Scope;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.runtime.NodeRuntime;
import basalt.server.settings.Settings;
import basalt.storage.hfile.HfileWriter;
import basalt.storage.io.Disk;
import basalt.storage.io.LocalDisk;
import basalt.wire.client.ClientRuntime;
import basalt.wire.client.RpcClient;
import basalt.wire.security.Login;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.ReplicateWALEntryRequest;
import org.apache.hbase.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a real HBase seldom or never sends. The acceptance tests have the real one. */
class HbaseSinkTest {
  private static final Bytes F = Bytes.of("f");

  @TempDir private static Path folder;
  private static Server server;
  private static RpcClient client;

  @BeforeAll
  static void start() throws IOException {
    server =
        Server.start(
            Settings.of(
                Map.of(
                    "data",
                    "" + folder.resolve("data"),
                    "port",
                    "0",
                    "zookeeper.port",
                    "0",
                    "hbase.root.folder",
                    "" + folder.resolve("hbase"))));
    client = new RpcClient(ClientRuntime.remote(), Login.NONE);
  }

  @AfterAll
  static void stop() {
    client.close();
    server.close();
  }

  private static TableName create(String name) {
    TableSchema schema = TableSchema.of(name, FamilySchema.of("f")).with("SALT_BUCKETS", "3");
    server.database().admin().createTable(schema, List.of());
    return schema.name();
  }

  private static Cell put(String row, String value) {
    return new Cell(Bytes.of(row), F, F, 5, CellType.PUT, Bytes.of(value));
  }

  private static List<Cell> cells(TableName table) {
    return server.database().table(table).scan(Scan.ALL).stream()
        .flatMap(row -> row.cells().stream())
        .toList();
  }

  private static void writeHfile(String path, Cell... cells) throws IOException {
    NodeRuntime runtime = server.served().node().runtime();
    try (Disk disk = LocalDisk.open(folder.resolve("hbase"), runtime);
        HfileWriter file = new HfileWriter(disk.create(path))) {
      for (Cell cell : cells) {
        file.add(cell);
      }
      file.finish();
    }
  }

  @Test
  void repeatedAndReorderedBatchesEndAsHbaseDoes() {
    TableName table = create("shuffled");
    Random random = new Random(1);
    List<Cell> expected = new ArrayList<>();
    for (int row = 0; row < 10; row++) {
      List<Shipment> batches = new ArrayList<>();
      for (int i = 0; i < 6; i++) {
        Shipment batch = new Shipment().entry(table, 100 + i / 3, i, put("r" + row, "v" + i));
        batches.addAll(List.of(batch, batch));
      }
      Collections.shuffle(batches, random);
      batches.forEach(batch -> batch.send(client, server));
      expected.add(put("r" + row, "v5"));
    }
    assertThat(cells(table)).isEqualTo(expected);
  }

  @Test
  void anEntryThatComesBackToARowEndsWithItsLastValue() {
    TableName table = create("batch");
    Cell flush = Shipment.note("HBASE::FLUSH", Bytes.EMPTY);
    Shipment batch =
        new Shipment().entry(table, 1, 1, put("a", "1"), put("b", "2"), flush, put("a", "3"));
    for (int i = 0; i < 2; i++) {
      batch.send(client, server);
      assertThat(cells(table)).containsExactly(put("a", "3"), put("b", "2"));
    }
  }

  @Test
  void aChangeThatHasPassedThisClusterIsDropped() {
    TableName table = create("ring");
    UUID self = UUID.fromString(server.served().node().clusterId());
    new Shipment(self).entry(table, 1, 1, put("own", "")).send(client, server);
    new Shipment(new UUID(3, 4)).entry(table, 1, 1, put("far", "")).send(client, server);

    assertThat(cells(table)).containsExactly(put("far", ""));
  }

  @Test
  void aRefusalNamesTheRowAndFailsTheCallUntilItsCauseIsGone() {
    TableName present = create("present");
    TableName late = TableName.of("late");
    Shipment batch =
        new Shipment().entry(late, 1, 1, put("a", "")).entry(present, 1, 2, put("b", ""));

    assertThatThrownBy(() -> batch.send(client, server))
        .hasMessageContaining("row 'a' of late. Table late does not exist");
    assertThat(cells(present)).hasSize(1);
    create("late");
    batch.send(client, server);
    assertThat(cells(late)).containsExactly(put("a", ""));
  }

  @Test
  void aLoadIsReadFromItsRegionOrTheArchiveAndItsLaterFileWins() throws IOException {
    TableName table = create("loaded");
    Shipment load = new Shipment().load(table, "region", "one", "two");
    writeHfile("data/default/loaded/region/f/one", put("a", "1"), put("b", "1"));
    assertThatThrownBy(() -> load.send(client, server))
        .hasMessageContaining("default/loaded/region/f/two, which is in neither");

    writeHfile("archive/data/default/loaded/region/f/two", put("b", "2"), put("c", "2"));
    load.send(client, server);
    assertThat(cells(table)).containsExactly(put("a", "1"), put("b", "2"), put("c", "2"));
  }

  @Test
  void aLoadReadsNothingButItsOwnTablesFiles() throws IOException {
    TableName table = create("confined");
    writeHfile("data/default/secret/region/f/file", put("secret", ""));
    Path family = Files.createDirectories(folder.resolve("hbase/data/default/confined/region/f"));
    Path outside = folder.resolve("outside");
    Files.copy(folder.resolve("hbase/data/default/secret/region/f/file"), outside);
    Files.createSymbolicLink(family.resolve("link"), outside);

    for (Shipment load :
        List.of(
            new Shipment().load(table, "../secret/region", "file"),
            new Shipment().load(table, "..", "file"),
            new Shipment().load(table, "region", "../../../secret/region/f/file"),
            new Shipment().load(table, "region", outside.toString()))) {
      assertThatThrownBy(() -> load.send(client, server)).hasMessageContaining("not a plain name");
    }
    assertThatThrownBy(() -> new Shipment().load(table, "region", "link").send(client, server))
        .hasMessageContaining("leads out of hbase.root.folder");
    assertThat(cells(table)).isEmpty();
  }

  @Test
  void aLoadTakesWriteOnEverythingAndTheSetting() throws IOException {
    try (SecuredServer secured = new SecuredServer(folder.resolve("secured"));
        RpcClient hbase = new RpcClient(ClientRuntime.remote(), secured.loginAs("hbase"))) {
      TableSchema schema = TableSchema.of("t", FamilySchema.of("f"));
      secured.admin.createTable(schema, List.of());
      Shipment load = new Shipment().load(schema.name(), "region", "file");

      secured.grant("hbase", "RW", Scope.of(schema.name()));
      SecuredServer.assertDenied(() -> load.send(hbase, secured.server));
      secured.grant("hbase", "W", Scope.GLOBAL);
      assertThatThrownBy(() -> load.send(hbase, secured.server))
          .hasMessageContaining("Give its nodes the setting hbase.root.folder");
    }
  }

  @Test
  void aDamagedCallIsNeverBlamedOnTheServer() {
    TableName table = create("fuzzed");
    Random random = new Random(2);
    int refused = 0;
    for (int i = 0; i < 1000; i++) {
      byte[] descriptor = Shipment.descriptor(table, "region", "file").array();
      Shipment batch = new Shipment().entry(table, 1, i, put("a", ""), put("b", ""));
      if (random.nextBoolean()) {
        batch.entry(
            table, 1, i, Shipment.note("HBASE::BULK_LOAD", Bytes.wrap(damage(descriptor, random))));
      }
      try {
        batch.send(
            client,
            server,
            ReplicateWALEntryRequest.parser()
                .parsePartialFrom(damage(batch.request().toByteArray(), random)));
      } catch (InvalidProtocolBufferException notEvenAMessage) {
        // RpcTarget's fuzzing sends those.
      } catch (BasaltException e) {
        assertThat(e.code())
            .as(e.getMessage())
            .isIn(ErrorCode.INVALID_ARGUMENT, ErrorCode.TABLE_NOT_FOUND);
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(100);
  }

  private static byte[] damage(byte[] bytes, Random random) {
    bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
    return bytes;
  }
}
