package basalt.acceptance;

import basalt.bench.peer.Checkout;
import basalt.bench.peer.Launch;
import basalt.bench.peer.Ports;
import basalt.bench.peer.ServerProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A standalone HBase of any version, on that version's own jars. */
final class HbaseServer implements AutoCloseable {
  static final String CURRENT = "2.6.4";

  /** The usual local file system holds back the end of an open log. */
  static final Map<String, Object> PROMPT_SHIPPING =
      Map.of(
          "fs.file.impl",
          "org.apache.hadoop.fs.RawLocalFileSystem",
          "replication.source.sleepforretries",
          100,
          "replication.source.maxretriesmultiplier",
          5,
          "replication.sleep.before.failover",
          3000);

  final Ports ports = Ports.free();

  /** It starts with the folder of the server's settings. */
  final String classpath;

  private final Path log;
  private final ServerProcess process;

  HbaseServer(String version, Path folder, Map<String, Object> settings, String... javaOptions)
      throws Exception {
    Map<String, Object> all = new HashMap<>(settings);
    List<String> options = new ArrayList<>(List.of("-Xmx512m", "-XX:TieredStopAtLevel=1"));
    options.addAll(List.of(javaOptions));
    if (!version.equals(CURRENT)) {
      all.putAll(
          Map.of("hbase.regionserver.hostname", "localhost", "hbase.wal.provider", "filesystem"));
    }
    Launch launch = Launch.hbase(options, folder, ports, all);
    Path conf = folder.resolve("conf");
    List<String> words = launch.command().command();
    int position = words.indexOf("-cp") + 1;
    if (!version.equals(CURRENT)) {
      words.set(position, conf + File.pathSeparator + OutsideJars.ofHbase("hbase-server", version));
    }
    if (version.startsWith("1.0.")) {
      words.set(position + 1, Checkout.file("acceptance/applications/FirstHbase.java").toString());
    }
    classpath = words.get(position);
    Files.copy(conf.resolve("hbase-site.xml"), conf.resolve("core-site.xml"));
    Files.writeString(
        conf.resolve("log4j.properties"),
        """
        log4j.rootLogger=INFO,console
        log4j.appender.console=org.apache.log4j.ConsoleAppender
        log4j.appender.console.layout=org.apache.log4j.SimpleLayout
        """);
    log = Checkout.file("acceptance/target/hbase-" + version + ".log");
    process = new ServerProcess(launch, log);
  }

  /** Starts the current one, set to ship its changes soon after they are made. */
  static HbaseServer replicating(Path folder, Map<String, Object> settings) throws Exception {
    Map<String, Object> all = new HashMap<>(settings);
    all.putAll(PROMPT_SHIPPING);
    return new HbaseServer(CURRENT, folder, all);
  }

  String log() throws IOException {
    return Files.readString(log);
  }

  /** A standalone HBase 1 picks its own port. */
  String master() throws Exception {
    Matcher name = Pattern.compile("(?i)active master[= ][^,\\s]+,(\\d+),").matcher(log());
    return "127.0.0.1:" + (name.find() ? name.group(1) : ports.auxiliary());
  }

  @Override
  public void close() {
    process.kill();
  }
}
