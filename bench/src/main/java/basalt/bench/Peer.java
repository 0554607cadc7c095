package basalt.bench;

import basalt.bench.peer.Checkout;
import basalt.bench.peer.Launch;
import basalt.bench.peer.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A server that the benchmark can measure. */
enum Peer {
  BASALT("Basalt") {
    @Override
    Launch launch(Path data, Options options) throws IOException, InterruptedException {
      String script = Checkout.file("basalt").toString();
      // Any build happens here, so that it does not count as time to ready.
      Programs.run(script, "--version");
      Launch launch = Launch.basalt(List.of(script), data, Ports.free(), options.settings);
      launch
          .command()
          .environment()
          .put("JAVA_OPTS", HEAP + " " + String.join(" ", options.javaOptions));
      return launch;
    }
  },
  HBASE("HBase") {
    @Override
    Launch launch(Path data, Options options) throws IOException {
      return Launch.hbase(List.of(HEAP), data, Ports.free());
    }
  };

  private static final String HEAP = "-Xmx2g";

  final String title;

  Peer(String title) {
    this.title = title;
  }

  abstract Launch launch(Path data, Options options) throws IOException, InterruptedException;
}
