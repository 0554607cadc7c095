package basalt.bench;

import static java.util.Objects.requireNonNull;

import basalt.bench.peer.Checkout;
import basalt.bench.peer.Launch;
import basalt.bench.peer.Ports;
import basalt.bench.peer.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.fs.FileUtil;

/** SQL on Basalt and on Apache Phoenix, each by its own driver, with the answers compared. */
final class SqlBenchmark {
  private final BenchOptions options;
  private final Set<SqlWork> works;
  private final Map<SqlWork, Map<Peer, Sample>> samples = new EnumMap<>(SqlWork.class);
  private final Map<SqlWork, List<String>> answers = new EnumMap<>(SqlWork.class);

  SqlBenchmark(BenchOptions options, Set<SqlWork> works) {
    this.options = options;
    this.works = works;
  }

  void run(Set<Peer> peers) throws Exception {
    for (Peer peer : peers) {
      Path data = Running.folder("sql-" + peer.name().toLowerCase(Locale.ROOT));
      FileUtil.fullyDelete(data.toFile());
      try {
        measure(peer, data);
      } finally {
        FileUtil.fullyDelete(data.toFile());
      }
    }
    if (peers.size() > 1) {
      samples.forEach(SqlBenchmark::compare);
    }
  }

  private static void compare(SqlWork work, Map<Peer, Sample> byPeer) {
    double ours = requireNonNull(byPeer.get(Peer.BASALT)).perSecond();
    double theirs = requireNonNull(byPeer.get(Peer.HBASE)).perSecond();
    System.out.printf(
        Locale.ROOT,
        "%-22s Basalt %,11.1f/s  Phoenix %,11.1f/s  %s%n",
        work.title,
        ours,
        theirs,
        BenchReport.lead(ours / theirs, work.target));
  }

  private void measure(Peer peer, Path data) throws Exception {
    boolean isOurs = peer == Peer.BASALT;
    String jars =
        isOurs
            ? Programs.run(Checkout.file("basalt").toString(), "sql", "--driver-jar")
            : phoenixJars();
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    try (ServerProcess server =
        new ServerProcess(
            isOurs ? peer.launch(data, options) : phoenix(data, jars), Path.of(data + ".log"))) {
      thread.setContextClassLoader(Drivers.loader(jars));
      String url =
          isOurs
              ? "jdbc:basalt://localhost:" + server.ports().auxiliary()
              : "jdbc:phoenix:127.0.0.1:" + server.ports().zooKeeper();
      Driver driver = Drivers.find(url, thread.getContextClassLoader());
      Function<SqlWork, SqlClient> client =
          work ->
              new SqlClient(
                  driver,
                  url,
                  new Meter(
                      List.of(server),
                      options,
                      Path.of(data + "-" + work.name().toLowerCase(Locale.ROOT) + ".jfr")));
      report(
          peer, SqlWork.UPSERT, client.apply(SqlWork.UPSERT).load(works.contains(SqlWork.INDEX)));

      if (works.stream().anyMatch(SqlWork::readsTagged)) {
        client.apply(SqlWork.UPSERT).loadTagged();
      }
      for (SqlWork work : works.stream().filter(work -> work != SqlWork.UPSERT).toList()) {
        List<String> found = client.apply(work).answers(work);
        Meter.check(
            answers.computeIfAbsent(work, first -> found).equals(found),
            "the servers differ on " + work.title);
        report(peer, work, client.apply(work).measure(work));
      }
    } finally {
      thread.setContextClassLoader(own);
    }
  }

  private void report(Peer peer, SqlWork work, Sample sample) {
    System.err.printf(
        Locale.ROOT,
        "%-7s %-22s %s%n",
        peer == Peer.BASALT ? peer.title : "Phoenix",
        work.title,
        sample);
    samples.computeIfAbsent(work, key -> new EnumMap<>(Peer.class)).put(peer, sample);
  }

  private static String phoenixJars() throws IOException, InterruptedException {
    Path list = Checkout.file("bench/target/phoenix-classpath");
    Programs.run(
        "mvn",
        "-B",
        "-q",
        "-f",
        Checkout.file("bench/phoenix/pom.xml").toString(),
        "-Dmdep.outputFile=" + list,
        "-DincludeScope=runtime",
        "-DexcludeArtifactIds=slf4j-reload4j",
        "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath");
    return Files.readString(list);
  }

  /** Phoenix indexes a table only with its own codec for the log. */
  private static Launch phoenix(Path data, String jars) throws IOException {
    return Launch.hbase(
            List.of(Peer.HEAP),
            data,
            Ports.free(),
            Map.of(
                "hbase.regionserver.wal.codec",
                "org.apache.hadoop.hbase.regionserver.wal.IndexedWALEditCodec"))
        .withJars(jars);
  }
}
