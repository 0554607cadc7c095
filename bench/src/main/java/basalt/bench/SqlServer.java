package basalt.bench;

import basalt.bench.peer.Checkout;
import basalt.bench.peer.Launch;
import basalt.bench.peer.Ports;
import basalt.bench.peer.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.fs.FileUtil;

/** Basalt or PostgreSQL on an empty folder, with its JDBC driver. It closes its sessions. */
final class SqlServer implements AutoCloseable {
  private static final String POSTGRES = "PostgreSQL";

  /** Commits are synced, as by default. */
  private static final List<String> POSTGRES_OPTIONS =
      List.of(
          // As much as Basalt's heap.
          "--shared-buffers=2GB",
          // No checkpoint falls into a run.
          "--max-wal-size=16GB",
          "--checkpoint-timeout=1h",
          // A scan of a small table, or too many locks, would make conflicts with all of its rows.
          "--enable-seqscan=off",
          "--max-pred-locks-per-transaction=1024",
          "--max-pred-locks-per-page=64",
          "--jit=off",
          // It would log each conflict.
          "--log-min-messages=log");

  private final String name;
  private final Path data;
  private final ServerProcess process;
  private final Driver driver;
  private final String url;
  private final BenchOptions options;
  private final List<SqlSession> sessions = new ArrayList<>();

  private SqlServer(
      String name, Path data, Launch launch, String url, ClassLoader drivers, BenchOptions options)
      throws Exception {
    this.name = name;
    this.data = data;
    this.url = url;
    this.options = options;
    driver = Drivers.find(url, drivers);
    process = new ServerProcess(launch, Running.folder(name + ".log"));
  }

  static SqlServer basalt(BenchOptions options) throws Exception {
    return basalt("Basalt", Checkout.file("basalt"), options);
  }

  /** Takes the {@code basalt} script of any build, and uses that build's driver. */
  static SqlServer basalt(String name, Path launcher, BenchOptions options) throws Exception {
    ClassLoader drivers = Drivers.loader(Programs.run(launcher.toString(), "sql", "--driver-jar"));
    Path data = Files.createTempDirectory("basalt");
    Launch launch = Peer.basalt(launcher, data.toString(), options.settings, options);
    return new SqlServer(
        name,
        data,
        launch,
        "jdbc:basalt://localhost:" + launch.ports().auxiliary(),
        drivers,
        options);
  }

  static SqlServer postgres(BenchOptions options) throws Exception {
    Path data = Files.createTempDirectory("postgres");
    Ports ports = Ports.free();
    ProcessBuilder command =
        new ProcessBuilder(
            Checkout.file("bench/postgres").toString(), data.toString(), "" + ports.rpc());
    command.command().addAll(POSTGRES_OPTIONS);
    return new SqlServer(
        POSTGRES,
        data,
        new Launch(command, "ready to accept connections", ports),
        "jdbc:postgresql://127.0.0.1:"
            + ports.rpc()
            + "/postgres?user=bench&reWriteBatchedInserts=true",
        ClassLoader.getSystemClassLoader(),
        options);
  }

  String name() {
    return name;
  }

  BenchOptions options() {
    return options;
  }

  Ports ports() {
    return process.ports();
  }

  /** Returns a session at the default isolation. */
  synchronized SqlSession connect() throws SQLException {
    SqlSession session = new SqlSession(driver.connect(url, new Properties()));
    sessions.add(session);
    return session;
  }

  /**
   * PostgreSQL needs statistics for its plans, and would otherwise clean up while it is measured.
   */
  void finishLoad() throws SQLException {
    if (name.equals(POSTGRES)) {
      connect().define("VACUUM ANALYZE", "CHECKPOINT");
    }
  }

  Meter meter(String work) throws IOException {
    return new Meter(List.of(process), options, Running.folder(name + "-" + work + ".jfr"));
  }

  @Override
  public synchronized void close() throws SQLException {
    try {
      for (SqlSession session : sessions) {
        session.close();
      }
    } finally {
      process.close();
      FileUtil.fullyDelete(data.toFile());
    }
  }
}
