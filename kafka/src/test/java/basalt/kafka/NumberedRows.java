package basalt.kafka;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.WriteBuffer;
import basalt.api.admin.RegionLocation;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.server.Server;
import basalt.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A server with a table, in which each write counts one row up. So a gap or a repeat shows. */
final class NumberedRows implements AutoCloseable {
  static final TableName NAME = TableName.of("t");

  final Database database;
  final Map<String, List<String>> written = new TreeMap<>();
  private final Server server;
  private final Random random = new Random(1);

  NumberedRows(Path data, Map<String, String> moreSettings) throws IOException {
    Map<String, String> settings = new HashMap<>(moreSettings);
    settings.putAll(Map.of("data", data.toString(), "port", "0", "zookeeper.port", "0"));
    server = Server.start(Settings.of(settings));
    database = server.database();
    create();
  }

  void create() {
    database
        .admin()
        .createTable(
            TableSchema.of("t", FamilySchema.of("f")).with("CHANGE_RETENTION", "3600"),
            List.of(Bytes.of("3"), Bytes.of("6")));
  }

  Map<String, String> connectorSettings() {
    return new HashMap<>(
        Map.of(
            "basalt.servers",
            "localhost:" + server.name().port(),
            "basalt.table",
            "t",
            "basalt.since",
            "2020-01-01T00:00Z",
            "heartbeat.interval.ms",
            "100"));
  }

  void write(int count) {
    try (WriteBuffer buffer = database.table(NAME).buffer()) {
      for (int i = 0; i < count; i++) {
        String row = Integer.toString(random.nextInt(100));
        List<String> values = written.computeIfAbsent(row, any -> new ArrayList<>());
        values.add(Integer.toString(values.size()));
        buffer.add(
            Mutation.put(Bytes.of(row)).value("f", "q", Bytes.of(values.get(values.size() - 1))));
      }
    }
  }

  /** Splits or merges somewhere. */
  void reshape() {
    List<RegionInfo> regions =
        database.admin().regions(NAME).stream().map(RegionLocation::region).toList();
    Bytes key = Bytes.of(Integer.toString(random.nextInt(100)));
    int index =
        IntStream.range(0, regions.size())
            .filter(i -> regions.get(i).holds(key))
            .findFirst()
            .orElseThrow();
    if (index > 0 && (random.nextInt(3) == 0 || regions.get(index).range().start().equals(key))) {
      database.admin().merge(regions.subList(index - 1, index + 1));
    } else {
      database.admin().split(regions.get(index), Optional.of(key));
    }
  }

  static int countOf(Map<String, List<String>> values) {
    return values.values().stream().mapToInt(List::size).sum();
  }

  @Override
  public void close() {
    server.close();
  }
}
