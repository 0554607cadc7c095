package basalt.server.replication;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.RegionInfo;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.RegionLocation;
import basalt.api.replication.Feed;
import basalt.api.replication.Peer;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import basalt.server.Server;
import basalt.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A server that keeps its address through restarts. */
final class TestSite implements AutoCloseable {
  static final TableName TABLE = TableName.of("t");

  private final Path folder;
  private Server server;
  private Database database;
  private int port;

  TestSite(Path folder) {
    this.folder = folder;
    start();
  }

  void start() {
    try {
      server =
          Server.start(
              Settings.of(Map.of("data", "" + folder, "port", "" + port, "zookeeper.port", "0")));
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
    port = server.name().port();
    database = Basalt.connect(server.name().address());
  }

  /** Returns how another site names this one. */
  Peer as(String id) {
    return Peer.of(id, "hbase+rpc://" + server.name().address());
  }

  String zooKeeperKey() {
    return "localhost:" + server.zooKeeperPort() + ":/hbase";
  }

  Admin admin() {
    return database.admin();
  }

  Table create(TableSchema schema, String... splits) {
    admin().createTable(schema, Stream.of(splits).map(Bytes::of).toList());
    return database.table(schema.name());
  }

  Table table() {
    return database.table(TABLE);
  }

  List<RegionInfo> regions() {
    return admin().regions(TABLE).stream().map(RegionLocation::region).toList();
  }

  List<Cell> cells(TableName table) {
    return database
        .table(table)
        .scan(Scan.ALL.select(Selection.builder().versions(99).build()))
        .stream()
        .flatMap(row -> row.cells().stream())
        .toList();
  }

  List<Cell> cells() {
    return cells(TABLE);
  }

  List<Feed> feeds() {
    return NodeStatus.feedsOf(admin().status());
  }

  NodeStatus status() {
    return admin().status().get(0);
  }

  boolean hasSentAll() {
    return feeds().stream().allMatch(feed -> feed.lagMillis() == 0 && feed.copying() == 0);
  }

  @Override
  public void close() {
    database.close();
    server.close();
  }
}
