package basalt.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.WriteBuffer;
import basalt.api.access.Action;
import basalt.api.access.Grant;
import basalt.api.access.PolicyChange;
import basalt.api.access.Scope;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import basalt.client.HbaseSource;
import basalt.cluster.Realm;
import basalt.wire.security.KerberosLogin;
import basalt.wire.security.KerberosLogin.ServerPrincipal;
import basalt.wire.security.Login;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kerby.kerberos.kerb.client.KrbClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Imports from a real HBase under Kerberos, into a server that takes a certificate. */
@EnabledIfSystemProperty(named = OutsideJars.APPLICATIONS, matches = "true")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class SecuredHbaseImportIT {
  private static final String PRINCIPAL = "stores/_HOST@" + Realm.NAME;
  private static final String SERVER = "--server-principal=" + PRINCIPAL;
  private static final TableName ACL = TableName.of("hbase:acl");

  @TempDir private static Path shared;
  private static Realm realm;
  private static Node node;

  @TempDir private Path folder;

  @BeforeAll
  static void start() throws Exception {
    realm = new Realm(shared.resolve("realm"));
    Map<String, String> settings = realm.nodeSettings();
    settings.remove("port");
    node =
        new Node("512m", settings.entrySet().stream().map(Object::toString).toArray(String[]::new));
  }

  @AfterAll
  static void stop() throws Exception {
    node.close();
    realm.close();
  }

  @ParameterizedTest
  @CsvSource({"2.6.4, authentication", "2.6.4, integrity", "2.6.4, privacy", "1.4.13, privacy"})
  void aTableIsCopiedByKeytabAndByTicket(String version, String protection) throws Exception {
    try (HbaseServer hbase = secured(version, protection);
        HbaseSource source = HbaseSource.at(List.of(hbase.master()), superuser());
        Database target =
            Basalt.connect(
                Login.read(realm.authority.loginOf("root")), "localhost:" + node.ports().rpc())) {
      Database stores =
          await()
              .atMost(Duration.ofMinutes(1))
              .ignoreExceptions()
              .until(() -> source.toRead(ACL), any -> true);
      fill(stores);
      String from = "--from=" + hbase.master();
      String table = "--table=" + protection + version;

      Program byKeytab = run(from, SERVER, keytabOf("ada"), "--principal=ada", table, "--verify");
      assertThat(byKeytab.output()).contains("rows written: 300", "cells verified: 600");
      assertThat(target.table(protection + version).scan(Scan.ALL).stream())
          .hasSize(300)
          .allMatch(row -> row.value("f", "q").equals(row.value("g", "q").map(any -> row.key())));

      cacheTicketOf("ada");
      String zooKeeper = "--zookeeper=127.0.0.1:" + hbase.ports.zooKeeper();
      assertThat(run(zooKeeper, SERVER, table, "--since=1", "--verify").output())
          .contains("cells verified: 600");
      if (protection.equals("privacy")) {
        refusalsNameTheirCause(from, zooKeeper);
        assertThat(target.admin().findTable(TableName.of("orders"))).isEmpty();
      }
    }
  }

  @Test
  void aMigrationLogsInBothWays() throws Exception {
    Files.writeString(
        Files.createDirectories(node.data().resolve("peers")).resolve("old"),
        "keytab=%s\nprincipal=keeper\nserver.principal=%s\n"
            .formatted(realm.keytab("keeper"), PRINCIPAL));
    try (HbaseServer hbase = secured(HbaseServer.CURRENT, "authentication");
        HbaseSource source = HbaseSource.at(List.of(hbase.master()), superuser());
        Database target =
            Basalt.connect(
                Login.read(realm.authority.loginOf("root")), "localhost:" + node.ports().rpc())) {
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .until(() -> source.toRead(ACL), any -> true);
      TableSchema schema = TableSchema.of("moved", family("f"));
      source.database().admin().createTable(schema, List.of());
      target.admin().createTable(schema, List.of());
      target
          .admin()
          .access()
          .change(
              new PolicyChange.Give(
                  new Grant("stores", Scope.of(schema.name()), Action.parse("W")), true));
      List<Table> sites = List.of(source.database().table("moved"), target.table("moved"));
      sites.get(0).write(Mutation.put(Bytes.of("copied")).value("f", "q", Bytes.EMPTY));

      assertThat(
              migrate(
                  hbase,
                  "--cluster-key=127.0.0.1:" + node.ports().zooKeeper() + ":/hbase",
                  "--peer-setting=hbase.regionserver.kerberos.principal=basalt/localhost@"
                      + Realm.NAME,
                  "--peer-setting=hbase.rpc.protection=privacy",
                  "--feed-back-login=old"))
          .contains("cells verified: 1", "Clients can switch");
      sites.get(0).write(Mutation.put(Bytes.of("old")).value("f", "q", Bytes.EMPTY));
      sites.get(1).write(Mutation.put(Bytes.of("new")).value("f", "q", Bytes.EMPTY));
      migrate(hbase, "--finish");
      for (Table site : sites) {
        assertThat(site.scan(Scan.ALL).stream().map(row -> row.key().toText()))
            .containsExactly("copied", "new", "old");
      }
    }
  }

  private static String migrate(HbaseServer hbase, String... options) throws Exception {
    List<Object> words =
        new ArrayList<>(
            List.of(
                "migrate",
                "--from=" + hbase.master(),
                SERVER,
                keytabOf("keeper"),
                "--principal=keeper",
                "--login=" + realm.authority.loginOf("root")));
    words.addAll(List.of(options));
    return node.succeed(words.toArray());
  }

  private void refusalsNameTheirCause(String from, String zooKeeper) throws Exception {
    assertRefused("requires Kerberos", from);
    assertRefused("requires Kerberos", zooKeeper);
    assertRefused(
        "no ticket for the server's principal none/localhost",
        from,
        "--server-principal=none/_HOST");
    assertRefused(
        "The ticket was for basalt/localhost", from, SERVER, "--master-principal=basalt/_HOST");
    assertRefused(
        "The ticket was for basalt/localhost",
        from,
        "--server-principal=basalt/_HOST",
        "--master-principal=" + PRINCIPAL);
    assertRefused(
        "show the schema of orders. Grant R", from, SERVER, keytabOf("eve"), "--principal=eve");
    // Scans would show him one family, and no error.
    assertRefused("read all of orders. Grant R", from, SERVER, keytabOf("bob"), "--principal=bob");
  }

  @Test
  void aMissingTicketOrKeyIsNamed() throws Exception {
    String from = "--from=localhost:" + node.ports().rpc();
    assertRefused("There is no Kerberos ticket", from, SERVER);
    assertRefused("has no key for eve@", from, SERVER, keytabOf("ada"), "--principal=eve");
    assertRefused(
        "cannot be read", from, SERVER, "--keytab=" + folder.resolve("none"), "--principal=ada");
  }

  @Test
  void anHbaseWithoutKerberosIsNotTakenOnItsWord() throws Exception {
    realm.keytab("stores/localhost");
    try (HbaseServer hbase = new HbaseServer(HbaseServer.CURRENT, folder, Map.of())) {
      assertRefused(
          "does not use Kerberos",
          "--from=" + hbase.master(),
          SERVER,
          keytabOf("ada"),
          "--principal=ada");
    }
  }

  private void assertRefused(String reason, String... options) throws Exception {
    Program refused = run(options);
    assertThat(refused.output()).contains(reason).hasLineCount(1);
    assertThat(refused.exitCode()).isPositive();
  }

  private Program run(String... options) throws Exception {
    List<Object> words =
        new ArrayList<>(
            List.of("import", "hbase", "orders", "--login", realm.authority.loginOf("root")));
    words.addAll(List.of(options));
    ProcessBuilder command = node.command(words.toArray());
    command.environment().put("KRB5CCNAME", "FILE:" + folder.resolve("tickets"));
    return Program.run(command);
  }

  private static String keytabOf(String user) throws Exception {
    return "--keytab=" + realm.keytab(user);
  }

  private void cacheTicketOf(String user) throws Exception {
    KrbClient kinit = new KrbClient(Path.of(realm.config()).getParent().toFile());
    kinit.init();
    kinit.storeTicket(
        kinit.requestTgt(user + "@" + Realm.NAME, new File(realm.keytab(user))),
        folder.resolve("tickets").toFile());
  }

  private static Login superuser() throws Exception {
    ServerPrincipal servers = ServerPrincipal.parse(PRINCIPAL);
    return Login.NONE.with(
        KerberosLogin.ofKeytab("keeper", Path.of(realm.keytab("keeper")), servers, servers));
  }

  /** HBase 1 has no default for this option. */
  private static FamilySchema family(String name) {
    return new FamilySchema(Bytes.of(name), Options.NONE.with("VERSIONS", "1"));
  }

  private static void fill(Database hbase) {
    hbase
        .admin()
        .createTable(TableSchema.of("orders", family("f"), family("g")), List.of(Bytes.of("2")));
    Map.of("ada", "RC", "bob", "C", "bob,f", "R")
        .forEach(
            (holder, actions) ->
                hbase
                    .table(ACL)
                    .write(Mutation.put(Bytes.of("orders")).value("l", holder, Bytes.of(actions))));
    try (WriteBuffer buffer = hbase.table("orders").buffer()) {
      for (int i = 0; i < 300; i++) {
        Bytes key = Bytes.of(Integer.toString(i));
        buffer.add(
            Mutation.put(key).value("f", "q", key).value("g", "q", Bytes.wrap(new byte[20_000])));
      }
    }
  }

  private HbaseServer secured(String version, String protection) throws Exception {
    Map<String, Object> settings =
        new HashMap<>(
            Map.of(
                "hbase.security.authentication", "kerberos",
                "hadoop.security.authentication", "kerberos",
                "hbase.security.authorization", true,
                "hbase.rpc.protection", protection,
                "hbase.superuser", "keeper"));
    if (version.equals(HbaseServer.CURRENT)) {
      settings.putAll(HbaseServer.PROMPT_SHIPPING);
    }
    for (String role : List.of("master", "regionserver")) {
      settings.put("hbase." + role + ".kerberos.principal", PRINCIPAL);
      settings.put("hbase." + role + ".keytab.file", realm.keytab("stores/localhost"));
    }
    for (String host : List.of("master", "regionserver", "region")) {
      settings.put(
          "hbase.coprocessor." + host + ".classes",
          "org.apache.hadoop.hbase.security.access.AccessController");
    }
    return new HbaseServer(
        version,
        folder,
        settings,
        "-Djava.security.krb5.conf=" + realm.config(),
        "--add-opens=java.security.jgss/sun.security.krb5=ALL-UNNAMED");
  }
}
