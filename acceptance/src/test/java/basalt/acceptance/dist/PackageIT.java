package basalt.acceptance.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import basalt.acceptance.Node;
import basalt.acceptance.Program;
import basalt.bench.peer.ServerProcess;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive works where it is unpacked. */
class PackageIT {
  private static final long HALF_OF_HBASE_BYTES = 58_000_000;

  private static Unpacked basalt;

  @TempDir Path work;

  @BeforeAll
  static void unpack(@TempDir Path folder) throws Exception {
    basalt = Unpacked.into(folder.resolve("with space"));
    // A single server must not need it.
    assertThat(basalt.home().resolve("lib/hdfs").toFile().list()).hasSize(2);
    FileUtil.fullyDelete(basalt.home().resolve("lib/hdfs").toFile());
  }

  private Program run(String... words) throws Exception {
    return Program.run(Unpacked.isolated(new ProcessBuilder(words), work));
  }

  /** Runs a script in which {@code basalt} is a link on the path. */
  private String bash(String script) throws Exception {
    if (Files.notExists(work.resolve("basalt"))) {
      Files.createSymbolicLink(work.resolve("basalt"), Path.of(basalt.script()));
    }
    return Program.succeed(
        Unpacked.isolated(new ProcessBuilder("bash", "-ec", "PATH=$PWD:$PATH; " + script), work));
  }

  @Test
  void theServersJarsTotalUnderHalfOfHbases() {
    assertThat(
            Stream.of(basalt.home().resolve("lib").toFile().listFiles())
                .mapToLong(File::length)
                .sum())
        .isLessThan(HALF_OF_HBASE_BYTES);
  }

  @Test
  void theServerShellSqlAndDriverWorkAndTheLogIsQuiet() throws Exception {
    try (ServerProcess server = basalt.serve(work)) {
      String connect = " --connect localhost:" + server.ports().rpc();
      assertThat(
              bash(
                  "echo \"create 't', 'f'; put 't', 'r', 'f:q', 'v'; flush 't'; get 't', 'r'\" |"
                      + " basalt shell"
                      + connect))
          .contains("value=v");
      assertThat(
              bash(
                  "basalt sql -e 'CREATE TABLE n (id INTEGER PRIMARY KEY); UPSERT INTO n VALUES"
                      + " (42); SELECT * FROM n'"
                      + connect))
          .contains("| 42 |");
      assertThat(bash("basalt status" + connect))
          .containsPattern("master.*(?s).*\nt +enabled +1 ")
          .contains("Basalt is healthy.");

      URL jar = Path.of(bash("basalt sql --driver-jar").strip()).toUri().toURL();
      try (URLClassLoader alone =
              new URLClassLoader(new URL[] {jar}, ClassLoader.getPlatformClassLoader());
          java.sql.Connection connection =
              ServiceLoader.load(Driver.class, alone)
                  .findFirst()
                  .orElseThrow()
                  .connect(
                      "jdbc:basalt://localhost:" + server.ports().auxiliary(), new Properties());
          ResultSet rows = connection.createStatement().executeQuery("SELECT id FROM n")) {
        assertThat(rows.next()).isTrue();
        assertThat(rows.getInt(1)).isEqualTo(42);
      }
    }
    assertThat(Files.readAllLines(work.resolve("server.log")))
        .allMatch(line -> line.matches("(Basalt|Open|Connect|or,) .*"))
        .endsWith("Basalt has stopped.");
  }

  @Test
  void parquetNeedsNoHadoopAndIsNotOnTheServersClassPath() throws Exception {
    try (ServerProcess server = basalt.serve(work)) {
      assertThat(Files.readString(Path.of("/proc/" + server.pid() + "/cmdline")))
          .contains("/lib/")
          .doesNotContain("parquet/");
      assertThat(
              bash(
                  "c=--connect=localhost:"
                      + server.ports().rpc()
                      + "; basalt sql $c -e 'CREATE TABLE n (id INTEGER PRIMARY KEY); UPSERT INTO n"
                      + " VALUES (42)'; basalt export $c n n.parquet; basalt import parquet $c"
                      + " n.parquet --table m; basalt sql $c -e 'SELECT * FROM m'"))
          .contains("| 42 |");
    }
  }

  @Test
  void aCodecThatCannotBeLoadedIsRefusedAtOnceAndStopsNoFlush() throws Exception {
    String shell = " | basalt shell --data data 2>&1";
    String unusable = " | JAVA_OPTS=-Djava.io.tmpdir=/dev/null basalt shell --data data 2>&1";
    for (String codec : List.of("SNAPPY", "ZSTD")) {
      String create = "echo \"create '%s', {NAME => 'f', COMPRESSION => '%1$s'}\"".formatted(codec);
      assertThat(bash(create + unusable + " || true"))
          .contains("Compression " + codec + " does not work here", "noexec");
      bash(create + shell);
      bash("echo \"put '%s', 'r', 'f:q', 'v' * 500; flush '%1$s'\"".formatted(codec) + unusable);
      assertThat(bash("echo \"count '%s'\"".formatted(codec) + shell)).contains("1 row(s)");
    }
  }

  @Test
  void statusFailsOnceTheScrubHasFoundDamage() throws Exception {
    try (ServerProcess server = basalt.serve(work, "scrub.interval=50ms")) {
      String connect = "--connect=localhost:" + server.ports().rpc();
      bash(
          "echo \"create 't', 'f'; put 't', 'r', 'f:q', 'v'; flush 't'\" | basalt shell "
              + connect
              + "; echo rot >> $(ls basalt-data/data/default/t/*.store)");
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> {
                Program status = run(basalt.script(), "status", connect);
                assertThat(status.output()).contains(".store is damaged", "needs attention");
                assertThat(status.exitCode()).isEqualTo(1);
              });
    }
    assertThat(Files.readAllLines(work.resolve("server.log")))
        .noneMatch(line -> line.startsWith("\t"))
        .anyMatch(line -> line.contains("ERROR") && line.contains(".store is damaged"));
  }

  @Test
  void clientsReachAServerThroughAForwardedPort() throws Exception {
    try (Forwarder forwarder = new Forwarder();
        ServerProcess server = basalt.serve(work, "advertise=localhost:" + forwarder.port())) {
      forwarder.start(server.ports().rpc());
      bash(
          "echo \"create 't', 'f'; put 't', 'r', 'f:q', 'v'\" | basalt shell --connect localhost:"
              + forwarder.port());
      try (Connection connection =
              ConnectionFactory.createConnection(
                  Node.withDeadlines(server.ports().clientSettings()));
          Table table = connection.getTable(TableName.valueOf("t"))) {
        assertThat(table.get(new Get("r".getBytes(UTF_8))).value()).asString().isEqualTo("v");
        assertThat(table.getRegionLocator().getRegionLocation(new byte[0]).getHostnamePort())
            .isEqualTo("localhost:" + forwarder.port());
      }
    }
  }

  @Test
  void theUnitsCommandStartsAServer() throws Exception {
    Files.createSymbolicLink(work.resolve("basalt"), basalt.home());
    Files.writeString(
        work.resolve("basalt.conf"),
        Files.readString(basalt.home().resolve("share/basalt.conf"))
            .replace("/var/lib/basalt/", ""));
    Unpacked.start(
            lineOf("share/basalt.service", "ExecStart=").replaceAll("/opt/|/etc/", "./"), work)
        .close();
    assertThat(work.resolve("data/catalog")).exists();
  }

  @Test
  void theImagesCommandIsRefusedOnANetworkThatIsNotTrusted() throws Exception {
    String[] words = lineOf("Dockerfile", "ENTRYPOINT ").replaceAll("[\\[\\]\"]", "").split(", ");
    words[0] = words[0].replace("/opt/basalt", basalt.home().toString());
    Program ended = run(words);
    assertThat(ended.exitCode()).isEqualTo(2);
    assertThat(ended.output()).contains("network.trusted");
  }

  private static String lineOf(String file, String start) throws IOException {
    return Files.readAllLines(basalt.home().resolve(file)).stream()
        .filter(line -> line.startsWith(start))
        .findFirst()
        .orElseThrow()
        .substring(start.length());
  }

  @Test
  void bashCompletesOptions() throws Exception {
    assertThat(
            bash(
                "set +e; . '"
                    + basalt.home().resolve("share/basalt.bash")
                    + "'; COMP_WORDS=(basalt server --thr); COMP_CWORD=2; COMP_LINE='basalt server"
                    + " --thr'; _complete_basalt; echo $COMPREPLY"))
        .containsPattern("(?m)^--thrift-port$");
  }

  @Test
  void whatThePackageLacksIsNamed() throws Exception {
    assertThat(run(basalt.script(), "cluster").output()).contains("no HDFS servers");
    assertThat(run("env", "JAVA_HOME=" + work, basalt.script()).output()).contains("needs Java 17");
  }
}
