package basalt.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Database;
import basalt.bench.peer.Checkout;
import basalt.client.Basalt;
import basalt.cluster.Realm;
import basalt.cluster.local.NodeProcess;
import basalt.wire.security.Login;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/**
 * Two nodes on an HDFS, all as processes. The nodes are HDFS's user {@code basalt}, and programs
 * run as {@code ada}, whose home only she can read. With a realm, everything asks for a login.
 */
final class HdfsCluster implements AutoCloseable {
  private static final String JARS = System.getProperty("java.class.path");

  private final Path folder;
  private final Path logs;
  private final Optional<Realm> realm;
  private final List<NodeProcess> processes = new ArrayList<>();
  private final Configuration site = new Configuration(false);
  private String hdfs;
  private String firstNode;

  HdfsCluster(Path folder, Optional<Realm> realm) throws Exception {
    this.folder = Files.createDirectories(folder);
    this.realm = realm;
    logs =
        Files.createTempDirectory(
            Files.createDirectories(Checkout.file("acceptance/target/nodes")), "cluster");
    try {
      startServers();
      startNodes();
      writeSite();
    } catch (Exception e) {
      processes.forEach(process -> process.handle().destroyForcibly());
      throw e;
    }
  }

  private void startServers() throws Exception {
    Map<String, String> options = realm.isPresent() ? realm.get().hdfsSettings() : Map.of();
    options.forEach(site::set);
    List<String> command = new ArrayList<>(Node.program("384m"));
    command.remove(command.size() - 1);
    command.add(
        String.join(
            File.pathSeparator,
            command.remove(command.size() - 1),
            Checkout.file("cluster/target/minicluster") + "/*",
            Checkout.file("cluster/target/test-classes").toString()));
    command.addAll(List.of("basalt.cluster.SharedServers", folder.resolve("hdfs").toString()));
    options.forEach((key, value) -> command.add(key + "=" + value));
    String[] addresses = start(command).awaitAddress().split(" ", 2);
    hdfs = addresses[0];
    site.set("fs.defaultFS", hdfs);
    site.set("hbase.zookeeper.quorum", addresses[1]);
  }

  private void startNodes() throws Exception {
    Map<String, String> settings = realm.isPresent() ? realm.get().nodeSettings() : new HashMap<>();
    settings.put("port", "0");
    settings.put("data", hdfs + "/basalt");
    settings.put("hdfs.config", folder.resolve("hdfs").toString());
    settings.put("zookeeper", site.get("hbase.zookeeper.quorum"));
    settings.put("zookeeper.session.timeout", "20s");
    for (int number = 0; number < 2; number++) {
      settings.put("audit.file", logs.resolve("audit-" + number).toString());
      List<String> command = new ArrayList<>(Node.program("256m"));
      command.add(1, "-DHADOOP_USER_NAME=basalt");
      command.addAll(List.of("server", "--until-input-ends"));
      settings.forEach((key, value) -> command.addAll(List.of("--set", key + "=" + value)));
      String address = start(command).awaitAddress();
      firstNode = number == 0 ? address : firstNode;
    }
  }

  private NodeProcess start(List<String> command) throws IOException {
    command.add(1, "-XX:TieredStopAtLevel=1");
    NodeProcess process = NodeProcess.start(command, logs.resolve(processes.size() + ".log"));
    processes.add(process);
    return process;
  }

  private void writeSite() throws Exception {
    if (realm.isPresent()) {
      Realm.clientSettings("privacy").forEach(site::set);
      site.set("yarn.resourcemanager.principal", "yarn@" + Realm.NAME);
      realm.get().authority.addUser("ada");
      OutsideJars.compile("SecureIOUtils", JARS, folder);
    }
    site.setInt("dfs.replication", 1);
    site.setInt("hbase.client.retries.number", 3);
    MapReduceIT.runLocally(site, folder);
    OutsideJars.writeSite(site, folder);
  }

  /** Returns the address of a path in ada's home. */
  String home(String path) {
    return hdfs + "/user/ada/" + path;
  }

  String zooKeeper() {
    return site.get("hbase.zookeeper.quorum");
  }

  Connection stockClient() throws IOException {
    Configuration client = HBaseConfiguration.create();
    client.set("hbase.zookeeper.quorum", zooKeeper());
    return ConnectionFactory.createConnection(client);
  }

  /** Connects as the admin. */
  Database connect() throws IOException {
    return realm.isPresent()
        ? Basalt.connect(Login.read(realm.get().authority.loginOf("root")), firstNode)
        : Basalt.connect(firstNode);
  }

  /** Runs a program of Hadoop's or HBase's, which is named without {@code org.apache.hadoop}. */
  String tool(String name, Object... arguments) throws Exception {
    ProcessBuilder command =
        OutsideJars.java(
            folder + File.pathSeparator + JARS,
            "-Duser.name=ada",
            "-Dorg.slf4j.simpleLogger.log.org.apache.hadoop=warn",
            "org.apache.hadoop." + name);
    return Program.succeed(asAda(command, arguments));
  }

  /** Runs one of Basalt's commands on files in HDFS, with HDFS's user and Basalt's both ada. */
  Program basalt(Object... words) throws Exception {
    return basaltAs("ada", words);
  }

  /** The same, for one who is another user to Basalt. */
  Program basaltAs(String user, Object... words) throws Exception {
    return Program.run(command(user, words));
  }

  /** Returns such a command, for a test that stops it. */
  ProcessBuilder command(String user, Object... words) throws Exception {
    ProcessBuilder command =
        asAda(new ProcessBuilder(new ArrayList<>(Node.program("256m"))), words);
    command.command().add(1, "-Duser.name=" + user);
    command.command().addAll(List.of("--connect=" + firstNode, "--hadoop-config=" + folder));
    realm.ifPresent(keys -> command.command().add("--login=" + keys.authority.loginOf(user)));
    return command;
  }

  private ProcessBuilder asAda(ProcessBuilder command, Object... arguments) throws Exception {
    Stream.of(arguments).map(Object::toString).forEach(command.command()::add);
    if (realm.isPresent()) {
      command.command().add(1, "-Djava.security.krb5.conf=" + realm.get().config());
      command.environment().put("KRB5PRINCIPAL", "ada@" + Realm.NAME);
      command.environment().put("KRB5KEYTAB", realm.get().keytab("ada"));
    } else {
      command.environment().put("HADOOP_USER_NAME", "ada");
    }
    return command;
  }

  /** Also fails the test if a node met a fault of its own. */
  @Override
  public void close() {
    processes.forEach(process -> process.handle().destroyForcibly());
    processes.forEach(process -> process.exit().join());
    for (String log : List.of("1.log", "2.log")) {
      assertThat(logs.resolve(log)).content().doesNotContain("Internal error", "OutOfMemoryError");
    }
  }
}
