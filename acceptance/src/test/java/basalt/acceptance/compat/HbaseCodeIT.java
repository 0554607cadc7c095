package basalt.acceptance.compat;

import static basalt.acceptance.compat.Site.count;
import static basalt.acceptance.compat.Site.create;
import static basalt.acceptance.compat.Site.describe;
import static basalt.acceptance.compat.Site.put;
import static basalt.acceptance.compat.Site.scan;
import static basalt.acceptance.compat.SiteCoprocessors.F;
import static basalt.acceptance.compat.SiteCoprocessors.Q;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import basalt.acceptance.Node;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.bench.peer.Checkout;
import basalt.bench.peer.Launch;
import basalt.bench.peer.Ports;
import basalt.bench.peer.ServerProcess;
import basalt.client.Basalt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.client.coprocessor.AggregationClient;
import org.apache.hadoop.hbase.coprocessor.example.RowCountEndpoint;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters, comparators, observers and endpoints that were built for HBase run unported. */
class HbaseCodeIT {
  @AutoClose private static final Node NODE = new Node("512m", "coprocessor.timeout=3s");

  @BeforeAll
  static void install() throws Exception {
    Site.install(NODE.data().resolve("coprocessors"));
  }

  /** The expected lines are what HBase 2.6.4 answers. */
  private static List<String> expected(String name) throws IOException {
    return Files.readAllLines(
        Checkout.file("acceptance/src/test/resources/hbase-code/" + name + ".txt"));
  }

  private static Connection asAda(Ports ports) throws IOException {
    return ConnectionFactory.createConnection(
        Node.withDeadlines(ports.clientSettings()),
        User.create(UserGroupInformation.createRemoteUser("ada")));
  }

  @Test
  @EnabledIfSystemProperty(named = "real.hbase", matches = "true")
  void hbaseItselfGivesTheExpectedAnswers(@TempDir Path data) throws Exception {
    Launch launch =
        Launch.hbase(List.of("-Xmx1g", "-XX:TieredStopAtLevel=1"), data, Ports.free())
            .withJars(Site.jarOf(AggregationClient.class).toString());
    Site.install(data.resolve("lib")).forEach(jar -> launch.withJars(jar.toString()));
    try (ServerProcess hbase = new ServerProcess(launch, data.resolve("log"));
        Connection connection = asAda(hbase.ports())) {
      List<String> answers = new SiteScript(connection, 0).run();
      List<String> hooks = new SiteScript(connection, 0).trace();
      Files.write(Checkout.file("acceptance/target/answers.txt"), answers);
      Files.write(Checkout.file("acceptance/target/hooks.txt"), hooks);
      assertThat(answers).containsExactlyElementsOf(expected("answers"));
      assertThat(hooks).containsExactlyElementsOf(expected("hooks"));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void theAnswersAreHbasesInPlainAndSaltedTables(int buckets) throws IOException {
    try (Connection connection = asAda(NODE.ports())) {
      assertThat(new SiteScript(connection, buckets).run())
          .containsExactlyElementsOf(expected("answers"));
    }
  }

  @Test
  void hooksRunInHbasesOrder() throws IOException {
    assertThat(new SiteScript(NODE.connection(), 0).trace())
        .containsExactlyElementsOf(expected("hooks"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ValueRewritingObserver | overrides preCompact,",
        "WriteHeavyIncrementObserver | preFlush, preFlushScannerOpen",
        "ExampleRegionObserverWithMetrics | overrides postCompactSelection, postFlush,",
        "ExampleMasterObserverWithMetrics | postCreateTable, preCreateTable, preDisableTable",
        "ZooKeeperScanPolicyObserver | overrides preCompactScannerOpen, preFlushScannerOpen,",
        "ScanModifyingObserver | start threw",
        "Missing | No jar in"
      })
  void anExampleWithAHookThatIsNotCalledIsRefusedByName(String example, String complaint)
      throws IOException {
    TableDescriptorBuilder table =
        describe("refused").setCoprocessor(RowCountEndpoint.class.getPackageName() + "." + example);
    assertThatThrownBy(() -> create(NODE.connection(), table))
        .isInstanceOf(DoNotRetryIOException.class)
        .hasMessageContaining(complaint);
    assertThat(NODE.connection().getAdmin().tableExists(TableName.valueOf("refused"))).isFalse();
  }

  @Test
  void observersChangeRefuseAndSeeTheWritesOfATransaction() throws IOException {
    Table copies = create(NODE.connection(), describe("committed_copies"));
    Table table =
        create(
            NODE.connection(),
            describe("committed")
                .setCoprocessor(
                    CoprocessorDescriptorBuilder.newBuilder(
                            SiteCoprocessors.Meddler.class.getName())
                        .setProperty("copies", "committed_copies")
                        .build()));
    try (Database database = Basalt.connect("127.0.0.1:" + NODE.ports().rpc())) {
      assertThatThrownBy(() -> commit(database, "lost", "refused"))
          .hasMessageContaining("not this row");
      commit(database, "doubled", "dropped");
    }
    assertThat(scan(table, new Scan())).containsExactly("doubled(f:q=doubled f:twin=q)");
    assertThat(scan(copies, new Scan())).contains("doubled(f:q=doubled true)");
  }

  private static void commit(Database database, String... rows) {
    database.transact(
        in -> {
          for (String row : rows) {
            basalt.api.Bytes key = basalt.api.Bytes.of(row);
            Mutation.Builder put = Mutation.put(key).value("f", "q", key);
            in.table("committed").write(row.equals("doubled") ? put.attribute("copy", key) : put);
          }
          return true;
        });
  }

  @Test
  void aFaultCostsOneRequest() throws Exception {
    Table table =
        NODE.connection()
            .getTable(
                create(
                        NODE.connection(),
                        describe("faulty")
                            .setCoprocessor(
                                CoprocessorDescriptorBuilder.newBuilder(
                                        SiteCoprocessors.Faulty.class.getName())
                                    .setJarPath("site.jar")
                                    .build()))
                    .getName());
    Map.of(
            "throws",
            "prePut threw java.lang.IllegalStateException: a bug",
            "recurs",
            "16 calls deep",
            "stores",
            "no Region.getStores",
            "hangs",
            "took over its 3000 ms")
        .forEach(
            (row, complaint) ->
                assertThatThrownBy(() -> table.put(put(row, "f:q=v")))
                    .isInstanceOf(DoNotRetryIOException.class)
                    .hasMessageContaining(complaint));
    assertThatThrownBy(
            () ->
                table.put(
                    List.of(put("first", "f:q=v"), put("throws", "f:q=v"), put("sound", "f:q=v"))))
        .hasMessageContaining("Failed 1 action");
    assertThatThrownBy(
            () ->
                table.checkAndMutate(
                    CheckAndMutate.newBuilder(toBytes("sound"))
                        .ifMatches(new SiteFilters.Trick("hangs"))
                        .build(put("sound", "f:q=w"))))
        .hasMessageContaining("took over its 3000 ms");
    table.put(put("sound", "f:q=x"));
    assertThat(scan(table, new Scan())).containsExactly("first(f:q=v)", "sound(f:q=x)");
  }

  @Test
  void anEndpointsRowLockKeepsOtherWritesOut() throws Throwable {
    Table table = create(NODE.connection(), describe("contended", SiteCoprocessors.Locker.class));
    IntStream.range(0, 200)
        .parallel()
        .forEach(
            turn ->
                assertThatCode(
                        () -> {
                          if (turn % 2 == 0) {
                            count(table, false);
                          } else {
                            table.incrementColumnValue(Q, F, Q, 1);
                          }
                        })
                    .doesNotThrowAnyException());
    assertThat(table.get(new Get(Q)).getValue(F, Q)).isEqualTo(toBytes(200L));
  }

  @Test
  void eachRegionHasAnInstanceThatStopsWithIt() throws Exception {
    Table log = create(NODE.connection(), describe("logbook"));
    Table table = create(NODE.connection(), describe("logged", SiteCoprocessors.Logbook.class));
    Callable<String> events = () -> Bytes.toString(log.get(new Get(Q)).value());
    table.get(new Get(Q));
    NODE.connection().getAdmin().split(table.getName(), F);
    await().until(events, "open[]close[]"::equals);
    table.get(new Get(Q));
    assertThat(events.call()).isEqualTo("open[]close[]open[f]");
    NODE.connection().getAdmin().modifyTable(describe("logged").build());
    await().until(events, "open[]close[]open[f]close[f]"::equals);
  }

  @Test
  void indexesAndSqlFollowWhatObserversDo() throws Exception {
    Table table =
        create(
            NODE.connection(),
            describe("indexed", SiteCoprocessors.Meddler.class).setValue("copies", "unused"));
    shell("create_index 'indexed', 'by_twin', 'f:twin'; create_index 'indexed', 'by_q', 'f:q'");
    for (String row : List.of("doubled", "dropped", "hidden")) {
      table.put(put(row, "f:q=" + row, "f:secret=s"));
    }
    assertThat(shell("scan_index 'indexed', 'by_twin'"))
        .contains("doubled", "1 row")
        .doesNotContain("secret");
    assertThat(shell("scan_index 'indexed', 'by_q'"))
        .contains("2 row")
        .doesNotContain("dropped", "secret");
    assertThat(
            sql(
                "CREATE VIEW \"indexed\" (k VARCHAR PRIMARY KEY, \"f\".\"q\" VARCHAR,"
                    + " \"f\".\"secret\" VARCHAR); SELECT 'n' || COUNT(*) || COUNT(\"secret\") FROM"
                    + " \"indexed\";"))
        .contains("n10");
  }

  private static String shell(String commands) throws Exception {
    return NODE.succeed(
        "shell", Files.writeString(NODE.data().resolveSibling("commands"), commands));
  }

  private static String sql(String statements) throws Exception {
    return NODE.succeed(
        "sql", Files.writeString(NODE.data().resolveSibling("commands"), statements));
  }

  @Test
  void onlyFiltersInTheOperatorsFolderAreLoaded() throws Exception {
    try (Node bare = new Node()) {
      Table table = create(bare.connection(), describe("t"));
      table.put(put("a", "f:q=v"));
      Callable<List<String>> read =
          () -> scan(table, new Scan().setFilter(new SiteFilters.Trick("renames")));
      Path folder = Files.createDirectories(bare.data().resolve("coprocessors"));
      Path outside = Site.install(bare.data().resolveSibling("outside")).get(0);
      Files.createSymbolicLink(folder.resolve("link.jar"), outside);
      Files.writeString(folder.resolve("broken.jar"), "no jar");
      assertThatThrownBy(read::call)
          .isInstanceOf(DoNotRetryIOException.class)
          .hasMessageContaining("has no filter");
      assertThatThrownBy(
              () ->
                  scan(
                      table,
                      new Scan()
                          .setFilter(
                              new RowFilter(CompareOperator.EQUAL, new SiteFilters.LastByte(Q)))))
          .hasMessageContaining("has no comparator");
      Path installed = Files.copy(outside, folder.resolve("site.jar"));
      assertThat(read.call()).containsExactly("a(f:q2=<v>)");
      Files.delete(installed);
      await()
          .untilAsserted(
              () -> assertThatThrownBy(read::call).hasMessageContaining("has no filter"));
    }
  }
}
