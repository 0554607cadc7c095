package basalt.gateway.thin;

import static basalt.gateway.thin.ThinDriverTest.connect;
import static basalt.gateway.thin.ThinDriverTest.query;
import static basalt.gateway.thin.ThinDriverTest.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import basalt.api.Database;
import basalt.gateway.GatewayLimits;
import basalt.gateway.TestGateway;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.remote.JsonService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whose connections are, how long they last and what they may hold. */
class ThinConnectionsTest {
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final String OPEN = "'request':'openConnection'";
  private static final String CREATE = "'request':'createStatement'";

  @TempDir Path folder;

  private TestGateway limited(int connections, Duration idleTime) throws IOException {
    return new TestGateway(
        folder,
        Map.of(),
        new GatewayLimits(connections, 1, 1 << 20, 16 << 20, idleTime, LONG),
        TestGateway::open);
  }

  private static String call(TestGateway test, String id, String fields, String... headers)
      throws Exception {
    return test.answer("POST", "/", "{" + fields + ",'connectionId':'" + id + "'}", headers);
  }

  private static int number(String answer, String path) throws IOException {
    return JsonService.MAPPER.readTree(answer.substring("200 ".length())).at(path).intValue();
  }

  private static String execute(int statement, String sql) {
    return "'request':'prepareAndExecute','statementId':%d,'sql':\"%s\"".formatted(statement, sql);
  }

  @Test
  void aConnectionIsItsOwnersAlone() throws Exception {
    Map<String, Database> users = new ConcurrentHashMap<>();
    try (TestGateway test = TestGateway.withUsers(folder, users)) {
      assertThatThrownBy(() -> connect(test, ThinFormat.PROTOBUF, "")).hasMessageContaining("401");
      try (Connection ada =
              connect(
                  test,
                  ThinFormat.PROTOBUF,
                  "authentication=BASIC;avatica_user=ada;avatica_password=pw");
          Statement statement = ada.createStatement()) {
        String id = ada.unwrap(AvaticaConnection.class).id;
        String[] asAda = {
          "Authorization", "Basic " + Base64.getEncoder().encodeToString("ada:pw".getBytes(UTF_8))
        };
        String[] asBob = {"Authorization", "bob"};
        int hers = number(call(test, id, CREATE, asAda), "/statementId");
        assertThat(call(test, id, CREATE, asBob)).contains("no such connection");
        assertThat(call(test, id, OPEN, asBob)).startsWith("200");
        assertThat(call(test, id, execute(hers, "SELECT 1"), asBob))
            .contains("\"missingStatement\":true");
        assertThat(call(test, id, "'request':'closeConnection'", asBob)).startsWith("200");
        assertThat(statement.execute("SELECT 1")).isTrue();
      }
      users.values().forEach(Database::close);
    }
  }

  @Test
  void anIdleConnectionIsOpenedAgainOnlyIfNothingWasLost() throws Exception {
    try (TestGateway test = limited(10, Duration.ofMillis(300));
        Connection clean = connect(test, ThinFormat.PROTOBUF, "transparent_reconnection=true");
        Connection busy = connect(test, ThinFormat.PROTOBUF, "transparent_reconnection=true")) {
      clean.setAutoCommit(true);
      run(clean, "CREATE TABLE s (k INTEGER PRIMARY KEY)");
      run(busy, "UPSERT INTO s VALUES (1)");
      run(clean, "UPSERT INTO s VALUES (2)");
      // Opening an id is refused while it is open, and does not count as use.
      assertThat(call(test, "last", OPEN)).startsWith("200");
      await().until(() -> call(test, "last", OPEN).startsWith("200"));

      assertThatThrownBy(busy::commit).hasMessageContaining("uncommitted rows are lost");
      await().ignoreExceptions().until(() -> !query(clean, "SELECT 1").isEmpty());
      run(clean, "UPSERT INTO s VALUES (3)");
      try (Connection other = connect(test, ThinFormat.JSON, "")) {
        assertThat(query(other, "SELECT k FROM s")).containsExactly("2", "3");
      }
    }
  }

  @Test
  void connectionsStatementsAndFramesAreBounded() throws Exception {
    try (TestGateway test = limited(2, LONG)) {
      call(test, "a", OPEN);
      call(test, "b", OPEN);
      assertThat(call(test, "c", OPEN)).startsWith("500").contains("gateway.max.connections");

      int first = number(call(test, "a", CREATE), "/statementId");
      int last = first;
      for (int i = 0; i < 200; i++) {
        last = number(call(test, "a", CREATE), "/statementId");
      }
      assertThat(call(test, "a", execute(first, "SELECT 1"))).contains("\"missingStatement\":true");

      String wide = "SELECT LPAD('x', 600000) FROM (VALUES 1, 2, 3, 4, 5)";
      assertThat(call(test, "a", execute(last, wide) + ",'maxRowsInFirstFrame':9999"))
          .hasSizeBetween(1_200_000, 1_300_000)
          .contains("\"done\":false");
      String fetch = "'request':'fetch','fetchMaxRowCount':-1,'statementId':" + last;
      assertThat(number(call(test, "a", fetch + ",'offset':2"), "/frame/offset")).isEqualTo(2);
      assertThat(call(test, "a", fetch + ",'offset':2")).contains("a reply was lost");

      // Unfinished results fill the memory, and closing their connection gives it back.
      String answer = "200";
      for (int i = 0; i < 40 && answer.startsWith("200"); i++) {
        answer = call(test, "b", execute(number(call(test, "b", CREATE), "/statementId"), wide));
      }
      assertThat(answer).startsWith("500").contains("gateway.memory");
      call(test, "b", "'request':'closeConnection'");
      assertThat(call(test, "a", execute(last, wide))).startsWith("200");
    }
  }

  @Test
  void aMalformedRequestIsRefusedWithNoStackTrace() throws Exception {
    try (TestGateway test = limited(9, LONG)) {
      call(test, "a", OPEN);
      for (String body :
          new String[] {
            "",
            "null",
            "{'request':'other'}",
            "{'request':'commit'}",
            "{'request':'execute'}",
            "{'request':'prepare','connectionId':'a'}",
            "\n(org.apache.calcite.avatica.proto.Request"
          }) {
        assertThat(test.answer("POST", "/", body, "Accept", "application/json"))
            .startsWith("500")
            .contains("not a well-formed request", "42000")
            .doesNotContain("Exception", ".java");
      }
    }
  }

  /** These requests are as Python's driver builds them. */
  @Test
  void numbersAreNotWrappedAndKeysCanBeListed() throws Exception {
    try (TestGateway test = limited(9, LONG);
        Connection connection = connect(test, ThinFormat.PROTOBUF, "AutoCommit=true")) {
      String id = connection.unwrap(AvaticaConnection.class).id;
      run(connection, "CREATE TABLE s (k TINYINT PRIMARY KEY, a VARCHAR[])");
      int upsert =
          number(
              call(test, id, "'request':'prepare','sql':'UPSERT INTO s VALUES (?, ?)'"),
              "/statement/id");
      assertThat(upsert(test, id, upsert, 300)).isEqualTo(500);
      assertThat(upsert(test, id, upsert, 100)).isEqualTo(200);
      assertThat(call(test, id, execute(upsert, "SELECT * FROM s")))
          .contains("\"rows\":[[100,[null,\"b\"]]]");

      String keys =
          "'state':{'type':'METADATA','metaDataOperation':'GET_PRIMARY_KEYS',"
              + "'operationArgs':[null,null,'S']}";
      assertThat(call(test, id, "'request':'syncResults','statementId':" + upsert + "," + keys))
          .contains("\"moreResults\":true");
      assertThat(call(test, id, "'request':'fetch','statementId':" + upsert))
          .contains("\"S\",\"K\",1");
    }
  }

  private static int upsert(TestGateway test, String id, int statement, long key) throws Exception {
    Requests.ExecuteRequest request =
        Requests.ExecuteRequest.newBuilder()
            .setStatementHandle(
                Common.StatementHandle.newBuilder().setConnectionId(id).setId(statement))
            .setHasParameterValues(true)
            .addParameterValues(
                Common.TypedValue.newBuilder().setType(Common.Rep.BYTE).setNumberValue(key))
            .addParameterValues(
                Common.TypedValue.newBuilder()
                    .setType(Common.Rep.ARRAY)
                    .setComponentType(Common.Rep.STRING)
                    .addArrayValue(Common.TypedValue.newBuilder().setNull(true))
                    .addArrayValue(
                        Common.TypedValue.newBuilder()
                            .setType(Common.Rep.STRING)
                            .setStringValue("b")))
            .build();
    byte[] body =
        Common.WireMessage.newBuilder()
            .setName(request.getClass().getName())
            .setWrappedMessage(request.toByteString())
            .build()
            .toByteArray();
    return test.client
        .send(
            HttpRequest.newBuilder(URI.create(test.url()))
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build(),
            HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }
}
