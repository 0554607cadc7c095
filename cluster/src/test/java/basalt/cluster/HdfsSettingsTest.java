package basalt.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HdfsSettingsTest {
  @Test
  void namesEachSettingThatWouldSlowAFailover(@TempDir Path folder) throws IOException {
    Configuration site = new Configuration(false);
    HdfsSettings.forServers().forEach(site::set);
    site.set("dfs.heartbeat.interval", "1000ms");
    site.set("ipc.client.connect.max.retries", "0");
    site.set("dfs.client.socket-timeout", "0");
    site.unset("dfs.namenode.stale.datanode.interval");
    try (OutputStream out = Files.newOutputStream(folder.resolve("hdfs-site.xml"))) {
      site.writeXml(out);
    }

    assertThat(HdfsSettings.unmetIn(folder.toString()))
        .containsExactly(
            "dfs.namenode.stale.datanode.interval=3000", "dfs.client.socket-timeout=5000");
    assertThat(HdfsSettings.unmetIn("")).hasSize(HdfsSettings.forServers().size());
  }

  @Test
  void theManualGivesThem() throws IOException {
    String manual = Files.readString(Path.of("../docs/cluster.md"));
    HdfsSettings.forServers()
        .forEach((key, value) -> assertThat(manual).contains("| `" + key + "` | " + value + " |"));
  }
}
