package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.bench.peer.Checkout;
import basalt.bench.peer.Launch;
import basalt.bench.peer.Ports;
import basalt.bench.peer.ServerProcess;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After an import from a real Phoenix, both give the same answers, each by its own driver. */
@EnabledIfSystemProperty(named = OutsideJars.APPLICATIONS, matches = "true")
@Timeout(value = 15, unit = TimeUnit.MINUTES)
class PhoenixImportIT {
  private static final String SCRIPTS = "acceptance/src/test/resources/phoenix-import/";
  private static final String NAMESPACES = "phoenix.schema.isNamespaceMappingEnabled";

  @AutoClose private final Node node = new Node();
  private Ports ports;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void basaltAnswersAsPhoenixDid(boolean mapsNamespaces) throws Exception {
    ports = Ports.free();
    Launch launch =
        Launch.hbase(
                List.of("-Xmx768m", "-XX:TieredStopAtLevel=1"),
                folder.resolve("hbase"),
                ports,
                Map.of(
                    "hbase.regionserver.wal.codec",
                    "org.apache.hadoop.hbase.regionserver.wal.IndexedWALEditCodec",
                    NAMESPACES,
                    mapsNamespaces))
            .withJars(phoenixJars());
    ServerProcess phoenix =
        new ServerProcess(launch, Checkout.file("acceptance/target/phoenix.log"));
    try {
      assertThat(importing().output()).contains("no table SYSTEM.CATALOG");
      fill(mapsNamespaces);
      checkRefusals();

      Program imported = importing("--without", "narrow");
      assertThat(imported.exitCode()).as(imported.output()).isZero();
      assertThat(imported.output())
          .contains("tables imported: 12", "views created: 8", "indexes built: 7")
          .contains("tables imported earlier: 1", "sequences imported: 5");
      String questions = Files.readString(Checkout.file(SCRIPTS + "questions.sql"));
      assertThat(askBasalt(questions))
          .hasSizeGreaterThan(80)
          .noneMatch(line -> line.startsWith("> FAILED"))
          .containsExactlyElementsOf(askPhoenix(questions));
      assertThat(askBasalt("SELECT NEXT VALUE FOR spent;\n"))
          .anyMatch(line -> line.startsWith("> FAILED"));
      assertThat(askBasalt("EXPLAIN SELECT note FROM shop.sale WHERE price = 21;\n"))
          .anyMatch(line -> line.contains("BY_PRICE") && line.contains("COVERED"));

      // Another run keeps what Basalt has changed, and voids the node's cached 25 to 65.
      askBasalt("DELETE FROM timed;\n");
      assertThat(askPhoenix("SELECT NEXT VALUE FOR shop.number;\n".repeat(3))).endsWith("> [35]");
      assertThat(importing("--without", "narrow").output()).contains("tables imported earlier: 13");
      assertThat(askBasalt("SELECT COUNT(*) FROM timed;\nSELECT NEXT VALUE FOR shop.number;\n"))
          .containsSubsequence("> [0]", "> [70]");
    } finally {
      phoenix.kill();
    }
  }

  private void fill(boolean mapsNamespaces) throws Exception {
    TableName raw = TableName.valueOf("raw");
    try (Connection connection = ConnectionFactory.createConnection(ports.clientSettings());
        Admin admin = connection.getAdmin();
        Table table = connection.getTable(raw)) {
      admin.createTable(
          TableDescriptorBuilder.newBuilder(raw)
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of("f"))
              .build());
      table.put(new Put(toBytes("r")).addColumn(toBytes("f"), toBytes("n"), toBytes(7L)));
      table.put(new Put(toBytes("s")).addColumn(toBytes("f"), toBytes("other"), toBytes("o")));
    }
    Configuration site = new Configuration(false);
    site.setBoolean(NAMESPACES, mapsNamespaces);
    OutsideJars.writeSite(site, folder);
    OutsideJars.compile("SqlScript", folder.toString(), folder);
    String schemas = mapsNamespaces ? "CREATE SCHEMA shop;\nCREATE SCHEMA zoo;\n" : "";
    assertThat(askPhoenix(schemas + Files.readString(Checkout.file(SCRIPTS + "fill.sql"))))
        .noneMatch(line -> line.startsWith("> FAILED"));
  }

  private void checkRefusals() throws Exception {
    assertThat(importing("timd").output()).contains("no table or sequence timd");
    assertThat(importing().output()).contains("Nothing was imported", "view NARROW");
    askBasalt("CREATE TABLE timed (k INTEGER PRIMARY KEY);\n");
    assertThat(importing("--without", "narrow").output())
        .contains("Nothing was imported", "table TIMED");
    assertThat(askBasalt("DROP TABLE timed;\nSHOW TABLES;\n")).hasSize(1);
    assertThat(importing("only_key").output())
        .contains("tables imported: 1\n", "rows verified: 1\n", "sequences imported: 0");
  }

  private Program importing(String... more) throws Exception {
    Stream<String> words =
        Stream.of("import", "phoenix", "--from", "127.0.0.1:" + ports.auxiliary());
    return node.run(Stream.concat(words, Stream.of(more)).toArray());
  }

  private static String phoenixJars() throws Exception {
    return OutsideJars.resolve(
        "phoenix",
        "bench/phoenix/pom.xml",
        "-DincludeScope=runtime",
        "-DexcludeArtifactIds=slf4j-reload4j");
  }

  private List<String> askPhoenix(String script) throws Exception {
    return ask(phoenixJars(), "jdbc:phoenix:127.0.0.1:" + ports.zooKeeper(), script);
  }

  private List<String> askBasalt(String script) throws Exception {
    return ask(
        JdbcIT.JAR.toString(), "jdbc:basalt://localhost:" + node.ports().auxiliary(), script);
  }

  private List<String> ask(String jars, String url, String script) throws Exception {
    Path file = Files.writeString(folder.resolve("script.sql"), script);
    return OutsideJars.answersOf(
        OutsideJars.java(
            folder + File.pathSeparator + jars, "applications.SqlScript", url, file.toString()));
  }
}
