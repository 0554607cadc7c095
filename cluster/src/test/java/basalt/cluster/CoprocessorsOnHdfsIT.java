package basalt.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.RegionLocation;
import basalt.api.extension.ObservedRegion;
import basalt.api.extension.Observer;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import basalt.cluster.local.LocalHdfs;
import basalt.cluster.local.LocalZooKeeper;
import basalt.runtime.NodeRuntime;
import basalt.server.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two nodes load a jar that only HDFS has. */
@Timeout(180)
class CoprocessorsOnHdfsIT {
  private static final TableName NAME = TableName.of("t");

  /** Adds a column to each put that says whether the class came from a jar's own loader. */
  public static final class Stamper implements Observer {
    @Override
    public List<Mutation> prePut(ObservedRegion region, Mutation put) {
      Bytes loader = Bytes.of(getClass().getClassLoader().getName());
      return List.of(put, Mutation.put(put.row()).value("f", "loader", loader).build());
    }
  }

  @TempDir Path folder;

  private static void upload(String address) throws IOException {
    String entry = Stamper.class.getName().replace('.', '/') + ".class";
    try (FileSystem hdfs = FileSystem.newInstance(URI.create(address), new Configuration());
        ZipOutputStream jar =
            new ZipOutputStream(hdfs.create(new org.apache.hadoop.fs.Path(address)));
        InputStream code = Stamper.class.getResourceAsStream("/" + entry)) {
      jar.putNextEntry(new ZipEntry(entry));
      code.transferTo(jar);
    }
  }

  private static void attach(Admin admin, String jar) {
    admin.alterTable(
        NAME, schema -> schema.with("coprocessor$1", jar + "|" + Stamper.class.getName() + "||"));
  }

  private static void assertObserved(Table table, String jar, String... rows) {
    for (String row : rows) {
      table.write(Mutation.put(Bytes.of(row)).value("f", "q", Bytes.of(row)));
      assertThat(table.get(Bytes.of(row)).value("f", "loader")).contains(Bytes.of(jar));
    }
  }

  @Test
  void everyNodeLoadsFromTheOperatorsFolderAndNoOther() throws Exception {
    try (LocalZooKeeper zooKeeper = LocalZooKeeper.start(folder.resolve("zookeeper"), 0);
        LocalHdfs hdfs = LocalHdfs.start(folder.resolve("hdfs"), 1)) {
      String jars = hdfs.address() + "/jars";
      upload(jars + "/stamper.jar");
      upload(jars + "-other/stamper.jar");
      Settings settings =
          Settings.of(
              Map.of(
                  "zookeeper",
                  "127.0.0.1:" + zooKeeper.port(),
                  "zookeeper.session.timeout",
                  "20s",
                  "data",
                  hdfs.address() + "/basalt",
                  "hdfs.config",
                  hdfs.configFolder().toString(),
                  "coprocessor.folder",
                  jars,
                  "port",
                  "0"));
      try (ClusterNode first = ClusterNode.start(settings, NodeRuntime.system())) {
        first.awaitReady();
        try (Database database = Basalt.connect(first.name().address())) {
          Admin admin = database.admin();
          Table table = database.table(NAME);
          try (ClusterNode second = ClusterNode.start(settings, NodeRuntime.system())) {
            second.awaitReady();
            admin.createTable(TableSchema.of("t", FamilySchema.of("f")), List.of(Bytes.of("m")));
            assertThat(admin.regions(NAME)).map(RegionLocation::server).doesNotHaveDuplicates();
            for (String outside :
                List.of(
                    jars + "-other/stamper.jar",
                    "../jars-other/stamper.jar",
                    "file:///jars/stamper.jar")) {
              assertThatThrownBy(() -> attach(admin, outside))
                  .hasMessageContaining("loaded only from");
            }
            assertThatThrownBy(() -> attach(admin, "missing.jar"))
                .hasMessageContaining("no such file");
            for (String jar : List.of(jars + "/stamper.jar", "stamper.jar")) {
              attach(admin, jar);
              assertObserved(table, jar, "a", "z");
            }
          }
          assertObserved(table, "stamper.jar", "b", "y");
        }
      }
    }
  }
}
