package basalt.bench;

import basalt.api.Database;
import basalt.bench.peer.Checkout;
import basalt.client.Basalt;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileUtil;

/** Measures how three nodes share hot spots, and what salting and sampling cost. */
final class HotSpotBenchmark {
  /** What can be measured. Each starts servers of its own. */
  enum Part {
    SPREAD,
    SALTING,
    SALTED_GETS,
    SAMPLING
  }

  private HotSpotBenchmark() {}

  static void run(Part part, BenchOptions options) throws Exception {
    Path folder = Running.folder("hot-spots");
    FileUtil.fullyDelete(folder.toFile());
    Files.createDirectories(folder);
    Programs.run(Checkout.file("basalt").toString(), "--version");
    if (part == Part.SAMPLING) {
      SamplingWork.measure(folder, options);
      return;
    }
    try (SharedServices services = new SharedServices(folder);
        Nodes nodes = new Nodes(Peer.BASALT, services, folder, options);
        Database database = Basalt.connect("127.0.0.1:" + nodes.processes().get(0).ports().rpc())) {
      if (part == Part.SPREAD) {
        SpreadWork.measure(database, options);
      } else {
        SaltingWork.measure(
            nodes,
            database,
            part == Part.SALTED_GETS,
            new Meter(nodes.processes(), options, folder.resolve("salting.jfr")));
      }
    }
  }
}
