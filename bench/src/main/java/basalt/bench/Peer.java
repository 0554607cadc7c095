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
      // Any build happens here, so that it does not count as time to ready.
      Programs.run(Checkout.file("basalt").toString(), "--version");
      return basalt(data.toString(), options.settings, options);
    }
  },
  HBASE("HBase") {
    @Override
    Launch launch(Path data, Options options) throws IOException {
      return Launch.hbase(List.of(HEAP), data, Ports.free());
    }
  };

  static final String HEAP = "-Xmx2g";

  final String title;

  Peer(String title) {
    this.title = title;
  }

  abstract Launch launch(Path data, Options options) throws IOException, InterruptedException;

  static Launch basalt(String data, List<String> settings, Options options) throws IOException {
    Launch launch =
        Launch.basalt(List.of(Checkout.file("basalt").toString()), data, Ports.free(), settings);
    launch
        .command()
        .environment()
        .put("JAVA_OPTS", HEAP + " " + String.join(" ", options.javaOptions));
    return launch;
  }
}
