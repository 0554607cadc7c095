package basalt.cluster;

import basalt.api.Database;
import basalt.client.Basalt;
import basalt.cluster.local.LocalHdfs;
import basalt.sql.AgainstH2;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlIT {
  @Test
  void randomQueriesOnThreeNodesGiveTheRowsThatH2Gives(@TempDir Path folder) throws Exception {
    try (LocalHdfs hdfs = LocalHdfs.start(folder.resolve("hdfs"), 3);
        TestedCluster cluster =
            new TestedCluster(
                folder, true, hdfs.address() + "/basalt", hdfs.configFolder().toString());
        Database database =
            Basalt.connect(
                cluster.slots.stream()
                    .map(slot -> slot.fromOthers.address())
                    .toArray(String[]::new))) {
      for (long seed = 100; seed < 102; seed++) {
        AgainstH2.compare(database, seed, 80);
      }
    }
  }
}
