package basalt.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.access.PolicyChange;
import basalt.api.access.Scope;
import basalt.api.access.Secrets;
import basalt.api.admin.NodeStatus;
import basalt.api.replication.Peer;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecuredPeersTest {
  private static final TableSchema SCHEMA =
      TableSchema.of("t", FamilySchema.of("f").with(FamilySchema.REPLICATION_SCOPE, "1"));

  @Test
  void nothingIsSentUntilThereIsALoginThatMayWrite(@TempDir Path folder) throws IOException {
    try (SecuredServer source = new SecuredServer(folder.resolve("source"));
        SecuredServer sink = new SecuredServer(folder.resolve("sink"))) {
      source.admin.createTable(SCHEMA, List.of());
      sink.admin.createTable(SCHEMA, List.of());
      Peer peer = Peer.of("p", "hbase+rpc://" + sink.server.name().address());
      source.admin.replication().add(peer);
      source.root.table("t").write(Mutation.put(Bytes.of("r")).value("f", "q", Bytes.of("v")));
      awaitProblem(source, "Give the peer the option 'login'");

      source.admin.replication().update(peer.with(Peer.LOGIN, "sink.login"));
      awaitProblem(source, "sink.login");
      String token = Secrets.newToken();
      sink.admin.access().change(new PolicyChange.SetToken("carrier", Secrets.hashToken(token)));
      Files.writeString(
          Files.createDirectory(folder.resolve("source/peers")).resolve("sink.login"),
          "trust=%s%ntoken=%s%n"
              .formatted(Path.of(SecuredServer.key("ca")).toAbsolutePath(), token));
      awaitProblem(source, "carrier");
      Table copy = sink.root.table("t");
      assertThat(copy.scan(Scan.ALL).stream()).isEmpty();

      sink.grant("carrier", "W", Scope.of(SCHEMA.name()));
      await().until(() -> copy.scan(Scan.ALL).stream().count() == 1);
      assertThat(source.auditLog()).contains("add peer").doesNotContain(token);
    }
  }

  private static void awaitProblem(SecuredServer source, String text) {
    await()
        .untilAsserted(
            () ->
                assertThat(NodeStatus.feedsOf(source.admin.status()).get(0).problem())
                    .contains(text));
  }
}
