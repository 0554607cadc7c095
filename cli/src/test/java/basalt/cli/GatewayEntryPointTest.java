package basalt.cli;

import static basalt.cli.GatewayEntries.TABLE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.access.Scope;
import basalt.api.admin.Admin;
import basalt.api.admin.Namespace;
import basalt.api.admin.TableStatus;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.cli.GatewayEntries.Role;
import basalt.gateway.Routes;
import basalt.gateway.http.Route;
import basalt.gateway.thrift.Thrift2Methods;
import basalt.gateway.thrift.ThriftMethods;
import basalt.sql.Command;
import basalt.sql.Outcome;
import basalt.sql.Session;
import basalt.sql.SqlEngine;
import basalt.sql.exec.Execution;
import basalt.wire.security.Login;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.net.ssl.SSLContext;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TIOStreamTransport;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Tries every HTTP route and Thrift method with every role. A new one fails until it has a rule.
 */
class GatewayEntryPointTest {
  private static final String DENIAL = "Insufficient permissions for user 'eve'";

  /** The methods of each Thrift API, by the one that opens its scanners. */
  private static final Map<String, Map<String, GatewayEntries.Method>> APIS =
      Map.of(
          "scannerOpenWithScan", GatewayEntries.METHODS, "openScanner", GatewayEntries.METHODS_2);

  private static SecuredNode node;
  private static SSLContext eve;
  private static SSLContext stranger;

  private final SoftAssertions softly = new SoftAssertions();

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    node = new SecuredNode(folder);
    node.inside.admin().createNamespace(Namespace.of(TABLE.namespace()));
    eve = Login.read(node.loginFile("eve")).tls().orElseThrow();
    stranger = Login.of(node.properties()).tls().orElseThrow();
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @Test
  void everyEntryHasARuleAndOnlyTheHealthChecksAndTheSignInPageAreOpen() throws Exception {
    assertThat(Routes.ALL)
        .map(Route::toString)
        .containsExactlyInAnyOrderElementsOf(GatewayEntries.PAGES.keySet());
    assertThat(ThriftMethods.names()).containsExactlyElementsOf(GatewayEntries.METHODS.keySet());
    assertThat(Thrift2Methods.names()).containsExactlyElementsOf(GatewayEntries.METHODS_2.keySet());
    HttpClient client = HttpClient.newBuilder().sslContext(stranger).build();
    for (String route : GatewayEntries.PAGES.keySet()) {
      assertThat(send(client, route, "1").statusCode())
          .as(route)
          .isEqualTo(GatewayEntries.OPEN.contains(route) ? 200 : 401);
    }
    try (Socket socket =
        stranger.getSocketFactory().createSocket("localhost", node.gateway.thriftPort())) {
      for (Map<String, GatewayEntries.Method> api : APIS.values()) {
        for (String method : api.keySet()) {
          assertThat(call(socket, api, method, 1)).as(method).contains("certificate");
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Role.class)
  void eachRoleGetsWhatItsRulesSay(Role role) throws Exception {
    String whole = reset(role);
    HttpClient client = HttpClient.newBuilder().sslContext(eve).build();
    for (Map.Entry<String, GatewayEntries.Page> page : GatewayEntries.PAGES.entrySet()) {
      String route = page.getKey();
      HttpResponse<String> response =
          send(client, route.contains("{id}") ? "PUT /rest/{table}/scanner" : route, "");
      if (route.contains("{id}") && response.statusCode() == 201) {
        response =
            send(
                client,
                route,
                response.headers().firstValue("Location").orElseThrow().replaceAll(".*/", ""));
      }
      judge(role, route, page.getValue().allowed(), response.body());
      softly.assertThat(response.statusCode()).as("%s: %s", route, response.body()).isLessThan(500);
      if (response.body().contains(DENIAL)) {
        softly.assertThat(response.statusCode()).as(route).isEqualTo(403);
      }
      whole = state().equals(whole) ? whole : reset(role);
    }
    for (String opener : APIS.keySet()) {
      callEach(role, APIS.get(opener), opener);
    }
    softly.assertAll();
  }

  @Test
  void aThinDriverHasOnlyItsUsersRights() throws Exception {
    reset(Role.NOBODY);
    HttpClient client = HttpClient.newBuilder().sslContext(eve).build();
    thin(client, "'openConnection'");
    String statement =
        thin(client, "'createStatement'").replaceAll(".*\"statementId\":(\\d+).*", "$1");
    assertThat(
            thin(
                client,
                "'prepareAndExecute','sql':'CREATE TABLE hers (k INTEGER PRIMARY"
                    + " KEY)','statementId':"
                    + statement))
        .contains(DENIAL, "42501");
  }

  private static String thin(HttpClient client, String request) throws Exception {
    String body = "{'connectionId':'hers','request':" + request + "}";
    return client
        .send(
            HttpRequest.newBuilder(URI.create(node.gateway.url("localhost")))
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build(),
            HttpResponse.BodyHandlers.ofString())
        .body();
  }

  private void callEach(Role role, Map<String, GatewayEntries.Method> api, String opener)
      throws Exception {
    String whole = reset(role);
    try (Socket socket =
        eve.getSocketFactory().createSocket("localhost", node.gateway.thriftPort())) {
      for (Map.Entry<String, GatewayEntries.Method> method : api.entrySet()) {
        boolean needsScanner = method.getValue().arguments().contains(GatewayEntries.SCANNER);
        String reply = call(socket, api, needsScanner ? opener : method.getKey(), 0);
        if (needsScanner && !reply.contains(DENIAL)) {
          reply =
              call(
                  socket,
                  api,
                  method.getKey(),
                  ByteBuffer.wrap(reply.getBytes(ISO_8859_1))
                      .getInt(reply.length() - Integer.BYTES - 1));
        }
        judge(role, method.getKey(), method.getValue().allowed(), reply);
        whole = state().equals(whole) ? whole : reset(role);
      }
    }
  }

  private void judge(Role role, String entry, Set<Role> allowed, String answer) {
    softly
        .assertThat(!answer.contains(DENIAL))
        .as("%s: %.300s", entry, answer)
        .isEqualTo(allowed.contains(role));
    List<String> forbidden = new ArrayList<>();
    if (role != Role.READER && role != Role.READER_AND_WRITER) {
      forbidden.addAll(List.of("hush", "aHVzaA"));
    }
    if (role == Role.NOBODY || role == Role.WRITER || role == Role.CREATOR) {
      forbidden.add("zelda");
    }
    if (role == Role.NOBODY && !answer.contains(DENIAL)) {
      forbidden.addAll(List.of("ledger", "boundary"));
    }
    forbidden.forEach(word -> softly.assertThat(answer).as(entry).doesNotContain(word));
  }

  private static HttpResponse<String> send(HttpClient client, String route, String scanner)
      throws IOException, InterruptedException {
    String[] parts = route.split(" ", -1);
    String path =
        parts[1]
            .replace("{table}", TABLE.toString())
            .replace("{namespace}", TABLE.namespace())
            .replace("{columns}", "f")
            .replace("{script}", "console.js")
            .replace("{query}", "1")
            .replace("/value", "/value?row=ada&column=f")
            .replace("{rows...}", parts[0].equals("GET") ? "ada" : "new")
            .replace("{id}", scanner);
    return client.send(
        HttpRequest.newBuilder(
                URI.create(
                    node.gateway.url("localhost")
                        + path
                        + (path.contains("multiget") ? "?row=ada" : "")))
            .method(
                parts[0],
                HttpRequest.BodyPublishers.ofString(GatewayEntries.PAGES.get(route).body()))
            .header("Content-Type", "application/json")
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  /** Returns the bytes of the reply, a character each. */
  private static String call(
      Socket socket, Map<String, GatewayEntries.Method> api, String method, int scanner)
      throws IOException, TException {
    Map<Integer, Object> fields = new TreeMap<>();
    api.get(method)
        .arguments()
        .forEach(
            value ->
                fields.put(
                    fields.size() + 1, value.equals(GatewayEntries.SCANNER) ? scanner : value));
    ByteArrayOutputStream frame = new ByteArrayOutputStream();
    TProtocol out = new TBinaryProtocol(new TIOStreamTransport(frame));
    out.writeMessageBegin(new TMessage(method, TMessageType.CALL, 1));
    GatewayEntries.write(out, fields);
    socket
        .getOutputStream()
        .write(
            ByteBuffer.allocate(Integer.BYTES + frame.size())
                .putInt(frame.size())
                .put(frame.toByteArray())
                .array());
    DataInputStream in = new DataInputStream(socket.getInputStream());
    return new String(in.readNBytes(in.readInt()), ISO_8859_1);
  }

  private static String state() {
    return node.inside.admin().tables().toString();
  }

  private static String reset(Role role) {
    Admin admin = node.inside.admin();
    admin
        .findTable(TABLE)
        .filter(TableStatus::enabled)
        .ifPresent(table -> admin.disableTable(TABLE));
    admin.findTable(TABLE).ifPresent(table -> admin.deleteTable(TABLE));
    admin.createTable(
        TableSchema.of(TABLE.toString(), FamilySchema.of("f")), List.of(Bytes.of("boundary")));
    try (SqlEngine engine = new SqlEngine(node.inside);
        Session session = engine.open(Execution.Watch.NONE)) {
      session.execute(
          Command.of(
              "CREATE VIEW \"shop\".\"ledger\" (k VARCHAR PRIMARY KEY, \"f\".\"open\" VARCHAR,"
                  + " \"f\".\"hidden\" VARCHAR)"),
          Outcome.Expected.EITHER);
    }
    for (String row : List.of("ada", "zelda")) {
      node.inside
          .table(TABLE)
          .write(
              Mutation.put(Bytes.of(row))
                  .value("f", "open", Bytes.of("hello"))
                  .value("f", "hidden", Bytes.of("hush")));
    }
    node.dropEve();
    switch (role) {
      case COLUMN_READER -> node.grantEve("R", Scope.of(TABLE, Bytes.of("f"), Bytes.of("open")));
      case READER -> node.grantEve("R", Scope.of(TABLE));
      case WRITER -> node.grantEve("W", Scope.of(TABLE));
      case READER_AND_WRITER -> node.grantEve("RW", Scope.of(TABLE));
      case CREATOR -> node.grantEve("C", Scope.ofNamespace(TABLE.namespace()));
      case GLOBAL_ADMIN -> node.grantEve("A", Scope.GLOBAL);
      case NOBODY -> {}
    }
    return state();
  }
}
