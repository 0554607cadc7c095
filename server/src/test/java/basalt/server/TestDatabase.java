package basalt.server;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.Table;
import basalt.api.Write;
import basalt.api.admin.Admin;
import basalt.api.admin.RegionLocation;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import basalt.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A database for one test, in the process or behind a server's port. */
public final class TestDatabase implements AutoCloseable {
  /** How the test reaches it. */
  public enum Mode {
    EMBEDDED,
    REMOTE
  }

  public final Database database;
  public final Admin admin;
  private final Server server;

  public TestDatabase(Mode mode, Path folder) throws IOException {
    this(mode, folder, Map.of());
  }

  public TestDatabase(Mode mode, Path folder, Map<String, String> settings) throws IOException {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(Map.of("data", folder.toString(), "port", "0", "zookeeper.port", "0"));
    server = mode == Mode.REMOTE ? Server.start(Settings.of(all)) : null;
    database = server == null ? Basalt.open(folder) : Basalt.connect(address());
    admin = database.admin();
  }

  public String address() {
    return server.name().address();
  }

  public Table create(TableSchema schema, String... splits) {
    admin.createTable(schema, Stream.of(splits).map(Bytes::of).toList());
    return database.table(schema.name());
  }

  public List<RegionInfo> regions(Table table) {
    return admin.regions(table.name()).stream().map(RegionLocation::region).toList();
  }

  /** Puts rows whose column {@code f:q} holds their key. */
  public static void put(Table table, Stream<String> rows) {
    table
        .writeAll(
            rows.map(Bytes::of)
                .map(row -> Write.of(Mutation.put(row).value("f", "q", row).build()))
                .toList())
        .forEach(BasaltException::await);
  }

  @Override
  public void close() {
    try (server) {
      database.close();
    }
  }
}
