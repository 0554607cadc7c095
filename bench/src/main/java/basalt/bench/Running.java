package basalt.bench;

import basalt.bench.peer.Checkout;
import basalt.bench.peer.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/** A server on an empty folder, and the stock client's connection to it. */
record Running(
    Peer peer, Path data, ServerProcess server, Connection connection, BenchOptions options)
    implements AutoCloseable {
  static Running start(Peer peer, BenchOptions options) throws IOException, InterruptedException {
    return start(peer, options, "");
  }

  /** The suffix tells its folder from those of other servers of its kind. */
  static Running start(Peer peer, BenchOptions options, String suffix)
      throws IOException, InterruptedException {
    Path data = folder(peer.name().toLowerCase(Locale.ROOT) + suffix);
    FileUtil.fullyDelete(data.toFile());
    ServerProcess server = new ServerProcess(peer.launch(data, options), Path.of(data + ".log"));
    return new Running(
        peer,
        data,
        server,
        ConnectionFactory.createConnection(server.ports().clientSettings()),
        options);
  }

  /** Returns a place for what a run leaves. */
  static Path folder(String name) throws IOException {
    return Files.createDirectories(Checkout.file("bench/target/run")).resolve(name);
  }

  Trial trial(UserTable table, Line line) {
    return new Trial(peer, connection, table, meter(line), options);
  }

  Meter meter(Enum<?> work) {
    return meter(work.name().toLowerCase(Locale.ROOT));
  }

  Meter meter(String work) {
    return new Meter(List.of(server), options, Path.of(data + "-" + work + ".jfr"));
  }

  void print(String work, Sample sample) {
    System.err.printf(Locale.ROOT, "%-7s %-32s %s%n", peer.title, work, sample);
  }

  /** What is on its disk is thrown away, so it need not be flushed. */
  @Override
  public void close() throws IOException {
    try {
      connection.close();
    } finally {
      server.kill();
      FileUtil.fullyDelete(data.toFile());
    }
  }
}
