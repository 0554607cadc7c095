package basalt.cli;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.client.HbaseSource;
import basalt.server.replication.ZnodeReader;
import basalt.wire.security.KerberosLogin;
import basalt.wire.security.KerberosLogin.ServerPrincipal;
import basalt.wire.security.Login;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which a command reaches an HBase. Basalt's own login is apart. */
final class HbaseOptions {
  private static final String KERBEROS_CONFIG = "java.security.krb5.conf";

  @Option(
      names = "--from",
      split = ",",
      paramLabel = "HOST:PORT",
      description = "The RPC port of HBase's masters, usually 16000.")
  @Nullable List<String> masters;

  @Option(
      names = "--zookeeper",
      paramLabel = "HOST:PORT,...",
      description = "HBase's ZooKeeper, in place of --from. The port is 2181 by default.")
  @Nullable String quorum;

  @Option(
      names = "--znode",
      paramLabel = "PATH",
      description = "HBase's zookeeper.znode.parent. By default /hbase.")
  @Nullable String parent;

  @Option(
      names = "--server-principal",
      paramLabel = "NAME",
      description =
          "Logs in to HBase by Kerberos. This is its hbase.regionserver.kerberos.principal, such as"
              + " hbase/_HOST@EXAMPLE.COM.")
  @Nullable String serverPrincipal;

  @Option(
      names = "--master-principal",
      paramLabel = "NAME",
      description = "Its hbase.master.kerberos.principal, if that is another.")
  @Nullable String masterPrincipal;

  @Option(
      names = "--keytab",
      paramLabel = "FILE",
      description = "Logs in with this, in place of the ticket from kinit.")
  @Nullable Path keytab;

  @Option(
      names = "--principal",
      paramLabel = "NAME",
      description = "Whose key in the keytab to use.")
  @Nullable String principal;

  HbaseSource open() {
    if (masters != null && quorum == null && parent == null) {
      return HbaseSource.at(masters, login());
    }
    if (masters == null && quorum != null) {
      return HbaseSource.behind(
          new ZnodeReader(quorum), Objects.requireNonNullElse(parent, "/hbase"), login());
    }
    throw ErrorCode.INVALID_ARGUMENT.exception(
        "Give either HBase's master with --from, or its ZooKeeper with --zookeeper and perhaps"
            + " --znode.");
  }

  /** Returns how a node finds the same HBase. Call it after {@link #open}. */
  String clusterKey() {
    if (quorum == null) {
      return "hbase+rpc://" + String.join(",", Objects.requireNonNull(masters));
    }
    return Stream.of(quorum.split(",", -1))
            .map(host -> host.matches(".*:\\d+") ? host : host + ":2181")
            .collect(Collectors.joining(","))
        + ":"
        + Objects.requireNonNullElse(parent, "/hbase");
  }

  /** Adds the remedy to HBase's refusal of a client that has no ticket. */
  BasaltException explained(BasaltException failure) {
    return serverPrincipal == null && failure.getMessage().contains("Authentication is required")
        ? new BasaltException(
            ErrorCode.ACCESS_DENIED,
            "That HBase requires Kerberos. Give its servers' principal with --server-principal,"
                + " such as hbase/_HOST@EXAMPLE.COM.",
            failure)
        : failure;
  }

  private Login login() {
    if (serverPrincipal == null) {
      if (masterPrincipal != null || keytab != null || principal != null) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "Kerberos also takes --server-principal, such as hbase/_HOST@EXAMPLE.COM.");
      }
      return Login.NONE;
    }
    // The tools of Kerberos heed this variable, and the JDK does not.
    String config = System.getenv("KRB5_CONFIG");
    if (config != null && System.getProperty(KERBEROS_CONFIG) == null) {
      System.setProperty(KERBEROS_CONFIG, config);
    }
    ServerPrincipal ofServers = ServerPrincipal.parse(serverPrincipal);
    ServerPrincipal ofMasters =
        masterPrincipal == null ? ofServers : ServerPrincipal.parse(masterPrincipal);
    if (keytab == null && principal == null) {
      return Login.NONE.with(KerberosLogin.ofTicketCache(ofMasters, ofServers));
    }
    if (keytab == null || principal == null) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Give both --keytab and --principal, or neither to use the ticket from kinit.");
    }
    return Login.NONE.with(KerberosLogin.ofKeytab(principal, keytab, ofMasters, ofServers));
  }
}
