package basalt.gateway;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.Table;
import basalt.api.replication.Peer;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import basalt.gateway.thrift.ThriftOptions;
import basalt.runtime.NodeRuntime;
import basalt.server.Server;
import basalt.server.settings.Settings;
import basalt.wire.filter.FilterCodec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A server and its gateway, in the process. It has a table {@code t} with the family {@code f}. */
public final class TestGateway implements AutoCloseable {
  public static final GatewayLimits ROOMY =
      new GatewayLimits(
          100, 100, 32 << 20, 128 << 20, Duration.ofMinutes(5), Duration.ofMinutes(5));

  public final Server server;
  public final Gateway gateway;
  public final Database database;
  public final Table table;
  public volatile boolean isReady = true;
  public HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public TestGateway(Path folder, Map<String, String> settings) throws IOException {
    this(folder, settings, ROOMY, TestGateway::open);
  }

  public TestGateway(
      Path folder,
      Map<String, String> settings,
      GatewayLimits limits,
      Function<Server, CallerLogin> callerLogin)
      throws IOException {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(
        Map.of("data", folder.resolve("data").toString(), "port", "0", "zookeeper.port", "0"));
    server = Server.start(Settings.of(all));
    database = server.database();
    database
        .admin()
        .createTable(TableSchema.of("t", FamilySchema.of("f").with("VERSIONS", "3")), List.of());
    table = database.table("t");
    gateway = Gateway.bind(InetAddress.getLoopbackAddress(), 0, 0, limits, NodeRuntime.system());
    gateway.serve(
        callerLogin.apply(server),
        new Gateway.Host(
            false,
            () -> isReady,
            List.of("db.test"),
            new ThriftOptions(1, FilterCodec::parse),
            server.name().address(),
            "localhost:" + server.zooKeeperPort(),
            server.served().node()::queries));
  }

  /** Lets everyone do everything. */
  public static CallerLogin open(Server server) {
    return credentials -> Optional.of(server.database());
  }

  public String url() {
    return gateway.url("localhost");
  }

  public void put(String row, String value) {
    table.write(Mutation.put(Bytes.of(row)).value("f", "q", Bytes.of(value)));
  }

  /** Sends JSON, unless the headers, given as names and values in turn, say otherwise. */
  public HttpResponse<String> send(String method, String path, String body, String... headers)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url() + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .header("Content-Type", "application/json");
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  public HttpResponse<String> get(String path, String... headers)
      throws IOException, InterruptedException {
    return send("GET", path, "", headers);
  }

  /** Returns the status and the body. */
  public String answer(String method, String path, String body, String... headers)
      throws IOException, InterruptedException {
    HttpResponse<String> response = send(method, path, body, headers);
    return (response.statusCode() + " " + response.body()).strip();
  }

  public static Socket connect(int port) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(30_000);
    return socket;
  }

  /** Sends bytes as they are, and returns all that comes back. */
  public static String exchange(int port, String request) throws IOException {
    try (Socket socket = connect(port)) {
      socket.getOutputStream().write(request.getBytes(StandardCharsets.ISO_8859_1));
      return new String(socket.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1);
    }
  }

  @Override
  public void close() {
    try (server) {
      gateway.close();
    }
  }

  /** Has the table's changes wait for a peer at a port that takes no connection. */
  public void addPeerThatIsDown() {
    database
        .admin()
        .modifyFamily(
            table.name(),
            database
                .admin()
                .table(table.name())
                .schema()
                .family(Bytes.of("f"))
                .orElseThrow()
                .with(FamilySchema.REPLICATION_SCOPE, "1"));
    database.admin().replication().add(Peer.of("away", "hbase+rpc://localhost:1"));
  }

  /** Takes each Authorization header as a user, and puts that user's connection in the map. */
  public static TestGateway withUsers(Path folder, Map<String, Database> users) throws Exception {
    return new TestGateway(
        folder,
        Map.of(),
        ROOMY,
        server ->
            credentials ->
                credentials
                    .authorization()
                    .map(
                        user ->
                            users.computeIfAbsent(
                                user, name -> Basalt.connect(server.name().address()))));
  }
}
