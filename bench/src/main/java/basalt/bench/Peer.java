package basalt.bench;

import basalt.bench.peer.Checkout;
import basalt.bench.peer.Launch;
import basalt.bench.peer.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A server that the benchmark can measure. */
enum Peer {
  BASALT("Basalt") {
    @Override
    Launch launch(Path data, BenchOptions options) throws IOException, InterruptedException {
      // Any build happens here, so that it does not count as time to ready.
      Programs.run(Checkout.file("basalt").toString(), "--version");
      return basalt(data.toString(), options.settings, options);
    }
  },
  HBASE("HBase") {
    @Override
    Launch launch(Path data, BenchOptions options) throws IOException {
      return Launch.hbase(
          List.of(HEAP),
          data,
          Ports.free(),
          options.mode.sustainedMinutes > 0 ? PROMPT_CLEANING : Map.of());
    }
  };

  static final String HEAP = "-Xmx2g";

  /** By default HBase keeps spent files and logs for up to 20 minutes, which fills the disk. */
  private static final Map<String, Object> PROMPT_CLEANING =
      Map.of(
          "hbase.master.cleaner.interval", 30_000,
          "hbase.master.hfilecleaner.ttl", 30_000,
          "hbase.master.logcleaner.ttl", 30_000);

  final String title;

  Peer(String title) {
    this.title = title;
  }

  abstract Launch launch(Path data, BenchOptions options) throws IOException, InterruptedException;

  static Launch basalt(String data, List<String> settings, BenchOptions options)
      throws IOException {
    return basalt(Checkout.file("basalt"), data, settings, options);
  }

  /** Takes the {@code basalt} script of any build. */
  static Launch basalt(Path launcher, String data, List<String> settings, BenchOptions options)
      throws IOException {
    Launch launch = Launch.basalt(List.of(launcher.toString()), data, Ports.free(), settings);
    launch
        .command()
        .environment()
        .put("JAVA_OPTS", HEAP + " " + String.join(" ", options.javaOptions));
    return launch;
  }
}
