package basalt.acceptance;

import static basalt.acceptance.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.Table;
import basalt.api.admin.NodeStatus;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.bench.peer.Checkout;
import basalt.bench.peer.Launch;
import basalt.bench.peer.Ports;
import basalt.bench.peer.ServerProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The console with logins, on the three nodes of {@code basalt cluster}. */
@EnabledIfEnvironmentVariable(named = Browser.DRIVER, matches = ".+")
@EnabledIfSystemProperty(named = "applications", matches = "true")
class ConsoleClusterIT extends SecuredConsole {
  private ServerProcess cluster;
  private Path log;

  @Override
  Reach startNodes(Path folder, List<String> settings) throws Exception {
    Ports ports = Ports.free();
    List<String> words = new ArrayList<>(Node.program("384m"));
    words.add(1, "-XX:TieredStopAtLevel=1");
    int jars = words.indexOf("-cp") + 1;
    words.set(
        jars,
        words.get(jars) + File.pathSeparator + Checkout.file("cluster/target/minicluster") + "/*");
    words.addAll(
        List.of("cluster", "--zookeeper-port=" + ports.zooKeeper(), "--port=" + ports.rpc()));
    // A frozen node must stay a member for as long as the test looks at it.
    words.add("--set=zookeeper.session.timeout=40s");
    settings.forEach(setting -> words.add("--set=" + setting));
    log = folder.resolve("cluster.log");
    cluster =
        new ServerProcess(
            new Launch(new ProcessBuilder(words).directory(folder.toFile()), "Add a node", ports),
            log);
    return new Reach(ports.rpc(), numbersAfter("jdbc:basalt://[\\d.]+:"));
  }

  private List<Integer> numbersAfter(String lead) throws IOException {
    return Pattern.compile(lead + "(\\d+)")
        .matcher(Files.readString(log))
        .results()
        .map(found -> Integer.valueOf(found.group(1)))
        .toList();
  }

  @Override
  void stopNodes() {
    cluster.close();
  }

  /** Its three regions go to the three nodes. */
  private Table createSpread(String name) {
    database
        .admin()
        .createTable(
            TableSchema.of(name, FamilySchema.of("f")), List.of(Bytes.of("b"), Bytes.of("c")));
    return database.table(name);
  }

  @Test
  void anyNodeShowsTheRegionsAndHotKeysOfAll() throws IOException {
    Table table = createSpread("spread");
    admin.driver.get(url(1, "tables/spread"));
    eventually(
        () -> {
          for (String row : List.of("a", "b", "c")) {
            table.write(Mutation.put(Bytes.of(row + "-row")).value("f", "q", Bytes.of("v")));
          }
          assertThat(admin.texts("#regions [data-title='Writes/s']"))
              .hasSize(3)
              .doesNotContain("0", "–");
          assertThat(admin.texts("#hot-keys a"))
              .containsExactlyInAnyOrder("a-row", "b-row", "c-row");
        });
    assertThat(admin.texts("#regions [data-title=Node]")).doesNotHaveDuplicates();
    admin.shoot("cluster-table");
  }

  @Test
  void aFrozenMemberOrMasterIsToldFromAFrozenConsole() throws Throwable {
    createSpread("watched");
    List<Integer> pids = numbersAfter("pid ");
    int masterPort =
        database.admin().status().stream()
            .filter(NodeStatus::isMaster)
            .findAny()
            .orElseThrow()
            .name()
            .port();
    int master = numbersAfter("(?:servers=|,)127.0.0.1:").indexOf(masterPort);
    List<Integer> members = IntStream.range(0, 3).filter(node -> node != master).boxed().toList();
    admin.driver.get(url(members.get(0), "overview"));
    admin.awaitText("#health", "Healthy");

    Browser.whileFrozen(
        pids.get(members.get(1)),
        () -> {
          admin.awaitText("#nodes", "does not answer");
          admin.awaitText("#health", "1 problem");
          admin.shoot("cluster-member");
          admin.driver.get(url(members.get(0), "tables/watched"));
          admin.awaitText("#regions", "no answer");
          admin.awaitText("#totals", "These leave out");
        });
    admin.awaitText("#health", "Healthy");
    Browser.whileFrozen(
        pids.get(master), () -> admin.awaitText("#banner", "the master does not answer"));
    admin.awaitText("#health", "Healthy");
    admin.checkClean();
  }
}
