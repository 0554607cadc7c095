package basalt.cli;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.runtime.Clock;
import basalt.server.Server;
import basalt.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A server in this process, and a folder for its backups. */
final class BackedUpNode implements AutoCloseable {
  private static final Scan ALL_VERSIONS =
      Scan.ALL.select(Selection.builder().versions(Integer.MAX_VALUE).build());

  final Path backups;
  final Database database;
  final Admin admin;
  private final Server server;

  BackedUpNode(Path folder) throws IOException {
    backups = folder.resolve("backups");
    server =
        Server.start(
            Settings.of(
                Map.of(
                    "data",
                    folder.resolve("data").toString(),
                    "port",
                    "0",
                    "zookeeper.port",
                    "0")));
    database = server.database();
    admin = database.admin();
  }

  String run(int status, Object... words) {
    return Commands.execute(
        status,
        Stream.concat(Stream.of(words), Stream.of("--connect", "localhost:" + server.name().port()))
            .toArray());
  }

  /** Brings the continuous backup of some tables, or of {@code --all}, up to now. */
  String catchUp(int status, String what, Object... more) {
    Object[] words =
        Stream.concat(
                Stream.of("backup", what, backups, "--continuous", "--until", "now"),
                Stream.of(more))
            .toArray();
    CompletableFuture<String> output = CompletableFuture.supplyAsync(() -> run(status, words));
    while (!output.isDone()) {
      // An idle region's time moves on only once a second.
      database.table("t").write(Mutation.delete(Bytes.of("never written")).family("f"));
      Clock.SYSTEM.pause(5_000_000);
    }
    return output.join();
  }

  void put(String table, String row, String value) {
    database.table(table).write(Mutation.put(Bytes.of(row)).value("f", "q", Bytes.of(value)));
  }

  List<Cell> cells(String table) {
    List<Cell> cells = new ArrayList<>();
    database.table(table).scan(ALL_VERSIONS).forEach(row -> cells.addAll(row.cells()));
    return cells;
  }

  void drop(String table) {
    admin.disableTable(TableName.of(table));
    admin.deleteTable(TableName.of(table));
  }

  /** Returns a time that is after all earlier changes of a table, and before all later ones. */
  long moment(String table) {
    // Quick increments take a region's time a little ahead of the clock.
    long millis =
        Math.max(
            Clock.SYSTEM.millis(),
            database.table(table).changePosition().partitions().stream()
                .mapToLong(one -> one.next().millis())
                .max()
                .orElseThrow());
    while (Clock.SYSTEM.millis() <= millis) {
      Clock.SYSTEM.pause(100_000);
    }
    return millis;
  }

  @Override
  public void close() {
    server.close();
  }
}
