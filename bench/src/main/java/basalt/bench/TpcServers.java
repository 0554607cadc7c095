package basalt.bench;

import basalt.api.Database;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.RegionLocation;
import basalt.bench.peer.Checkout;
import basalt.bench.peer.ServerProcess;
import basalt.bench.tpc.GeneratedTable;
import basalt.bench.tpc.Loader;
import basalt.client.Basalt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Basalt as one server or three nodes, on a folder that outlives the run. */
final class TpcServers implements AutoCloseable {
  private static final Duration GLANCE = Duration.ofMillis(500);
  private static final Duration QUIET_CPU = GLANCE.dividedBy(5);
  private static final String URL = "jdbc:basalt://localhost:";
  private static final Pattern LARGE_TABLE = Pattern.compile("LINEITEM|ORDERS|.*_SALES|INVENTORY");

  private final Path folder;
  private final BenchOptions options;
  private final String launcher = Checkout.file("basalt").toString();
  private final Driver driver;
  private final @Nullable SharedServices services;
  private final List<ServerProcess> nodes = new ArrayList<>();

  TpcServers(Path parent, BenchOptions options) throws Exception {
    this.options = options;
    folder =
        Files.createDirectories(parent.resolve(options.tpc.hasThreeNodes ? "nodes" : "server"));
    driver = Drivers.find(URL, Drivers.loader(Programs.run(launcher, "sql", "--driver-jar")));
    services = options.tpc.hasThreeNodes ? new SharedServices(folder) : null;
    start();
  }

  private void start() throws IOException, InterruptedException {
    List<String> settings = new ArrayList<>(options.settings);
    String data = folder.resolve("data").toString();
    if (services != null) {
      settings.add("zookeeper=" + services.zooKeeper());
      data = services.hdfs() + "/basalt";
    }
    for (int i = 0; i < (services == null ? 1 : Nodes.COUNT); i++) {
      nodes.add(
          new ServerProcess(Peer.basalt(data, settings, options), folder.resolve(i + ".log")));
    }
  }

  /** Loads the tables, unless an earlier run has, and waits for the work that follows. */
  void load(Loader loader) throws Exception {
    Path mark = folder.resolve("loaded");
    if (!Files.exists(mark)) {
      try (Connection connection = connect();
          Database database = database()) {
        loader.load(
            connection,
            (table, file) ->
                Programs.run(
                    launcher,
                    "import",
                    "csv",
                    "" + file,
                    "--table",
                    table,
                    "--connect",
                    address()));
        for (GeneratedTable table : loader.suite().tables()) {
          settle(database.admin(), tableName(table.name()));
        }
      }
      Files.createFile(mark);
    }
    if (services != null) {
      try (Database database = database()) {
        database.admin().balance(false);
      }
    }
    becomesQuiet(Duration.ofMinutes(5));
  }

  /** Small files are imported by puts. On three nodes, a large table should be on more than one. */
  private void settle(Admin admin, TableName table) {
    admin.flush(admin.regions(table).stream().map(RegionLocation::region).toList());
    if (services != null && LARGE_TABLE.matcher(table.toString()).matches()) {
      for (int round = 0; round < 2 && admin.regions(table).size() < Nodes.COUNT; round++) {
        admin.regions(table).forEach(one -> admin.split(one.region(), Optional.empty()));
      }
    }
  }

  static TableName tableName(String inSql) {
    return TableName.of(inSql.toUpperCase(Locale.ROOT));
  }

  Connection connect() throws SQLException {
    Connection connection =
        driver.connect(URL + nodes.get(0).ports().auxiliary(), new Properties());
    connection.setAutoCommit(true);
    return connection;
  }

  Database database() {
    return Basalt.connect(address());
  }

  private String address() {
    return "localhost:" + nodes.get(0).ports().rpc();
  }

  Meter meter(String work) {
    return new Meter(nodes, options, folder.resolve(work + ".jfr"));
  }

  /** Starts the nodes again if a failed query has ended one, or still keeps one busy. */
  void recover() throws IOException, InterruptedException {
    if (!becomesQuiet(Duration.ofSeconds(5))) {
      System.err.println("Basalt has stopped or stays busy, and is started again.");
      nodes.forEach(ServerProcess::kill);
      nodes.clear();
      start();
    }
  }

  private boolean becomesQuiet(Duration patience) throws InterruptedException {
    try {
      for (long left = patience.dividedBy(GLANCE); left > 0; left--) {
        Duration before = cpuTime();
        Thread.sleep(GLANCE.toMillis());
        if (cpuTime().minus(before).compareTo(QUIET_CPU) < 0) {
          return true;
        }
      }
      return false;
    } catch (IllegalStateException exited) {
      return false;
    }
  }

  private Duration cpuTime() {
    return nodes.stream().map(ServerProcess::cpuTime).reduce(Duration.ZERO, Duration::plus);
  }

  @Override
  public void close() {
    nodes.forEach(ServerProcess::close);
    if (services != null) {
      services.close();
    }
  }
}
