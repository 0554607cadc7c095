package basalt.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import basalt.api.Database;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.Route;
import basalt.gateway.thrift.RawThrift;
import basalt.gateway.thrift.ThriftMethods;
import basalt.sql.protocol.SqlCall;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who gets in, and how much they may hold. */
class GatewayTest {
  private static final String CLOSE = "Connection: close\r\n\r\n";
  private static final Duration LONG = Duration.ofMinutes(5);

  @TempDir Path folder;

  private TestGateway limited(GatewayLimits limits) throws IOException {
    return new TestGateway(folder, Map.of(), limits, TestGateway::open);
  }

  private static ConditionFactory patiently() {
    return await().atMost(Duration.ofMinutes(1));
  }

  private static String pathOf(Route route) {
    return route.pattern().replaceAll("\\{.*?}", "t");
  }

  @Test
  void everyWayInAsksTheDoorkeeper() throws Exception {
    try (TestGateway test =
            new TestGateway(
                folder, Map.of(), TestGateway.ROOMY, server -> credentials -> Optional.empty());
        Socket thrift = TestGateway.connect(test.gateway.thriftPort())) {
      for (Route route : Routes.ALL) {
        HttpResponse<String> response = test.send(route.method(), pathOf(route), "");
        boolean isOpen =
            route.pattern().matches("/health/.*|/console/(console.css|icon.svg|sign-in.js)");
        assertThat(response.statusCode()).as("%s", route).isEqualTo(isOpen ? 200 : 401);
        assertThat(response.headers().firstValue("WWW-Authenticate").isEmpty()).isEqualTo(isOpen);
      }
      assertThat(
              TestGateway.exchange(
                  test.gateway.port(),
                  "GET /sql HTTP/1.1\r\nUpgrade: " + SqlCall.PROTOCOL + "\r\n" + CLOSE))
          .startsWith("HTTP/1.1 401");
      for (String method : ThriftMethods.names()) {
        assertThat(RawThrift.call(thrift, method, "t")).as(method).contains("client certificate");
      }
    }
  }

  @Test
  void aScannerIsItsOwnersAlone() throws Exception {
    Map<String, Database> users = new ConcurrentHashMap<>();
    try (TestGateway test = TestGateway.withUsers(folder, users)) {
      test.put("r", "v");
      String scanner =
          URI.create(
                  test.send("PUT", "/rest/t/scanner", "{}", "Authorization", "ada")
                      .headers()
                      .firstValue("Location")
                      .orElseThrow())
              .getPath();
      assertThat(test.get(scanner, "Authorization", "bob").statusCode()).isEqualTo(404);
      assertThat(test.answer("DELETE", scanner, "", "Authorization", "bob")).startsWith("404");
      assertThat(test.get(scanner, "Authorization", "ada").statusCode()).isEqualTo(200);
      users.values().forEach(Database::close);
    }
  }

  @Test
  void aPageFromElsewhereCanNeitherDriveNorRead() throws Exception {
    try (TestGateway test = new TestGateway(folder, Map.of())) {
      int port = test.gateway.port();
      for (Route route : Routes.ALL) {
        for (String headers :
            List.of(
                "Host: other.test",
                "Host: localhost.other.test",
                "Host: localhost\r\nOrigin: http://other.test",
                "Host: localhost\r\nOrigin: null",
                "Host: localhost:1\r\nOrigin: http://localhost:2",
                "Host: localhost\r\nSec-Fetch-Site: cross-site",
                "Host: localhost\r\nSec-Fetch-Site: same-site")) {
          assertThat(
                  TestGateway.exchange(
                      port,
                      route.method()
                          + " "
                          + pathOf(route)
                          + " HTTP/1.1\r\n"
                          + headers
                          + "\r\n"
                          + CLOSE))
              .as("%s %s", route, headers)
              .startsWith("HTTP/1.1 403");
        }
      }
      for (String headers :
          List.of(
              "Host: LOCALHOST:1",
              "Host: 127.0.0.1:1",
              "Host: [::1]:1",
              "Host: [::1]",
              "Host: db.test",
              "Host: localhost:1\r\nOrigin: http://localhost:1",
              "Host: localhost\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document")) {
        assertThat(TestGateway.exchange(port, "GET / HTTP/1.1\r\n" + headers + "\r\n" + CLOSE))
            .as(headers)
            .startsWith("HTTP/1.1 200");
      }
    }
  }

  @Test
  void bothPortsSpeakTlsAndPassOnTheCertificate() throws Exception {
    Path file = folder.resolve("keys.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=ada",
                "-ext",
                "san=dns:localhost",
                "-keystore",
                file.toString(),
                "-storepass",
                "password")
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), "password".toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, "password".toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext known = SSLContext.getInstance("TLS");
    known.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    SSLContext anonymous = SSLContext.getInstance("TLS");
    anonymous.init(null, trust.getTrustManagers(), null);

    try (TestGateway test =
        new TestGateway(
            folder,
            Map.of(),
            TestGateway.ROOMY,
            server ->
                new CallerLogin() {
                  @Override
                  public Optional<Database> admit(Credentials credentials) {
                    return credentials.certificates().stream()
                        .filter(one -> one.getSubjectX500Principal().getName().equals("CN=ada"))
                        .findFirst()
                        .map(one -> server.database());
                  }

                  @Override
                  public Optional<SSLContext> tls() {
                    return Optional.of(known);
                  }
                })) {
      for (SSLContext context : List.of(known, anonymous)) {
        test.client = HttpClient.newBuilder().sslContext(context).build();
        assertThat(test.get("/rest/t/exists").statusCode()).isEqualTo(context == known ? 200 : 401);
        try (Socket socket =
            context.getSocketFactory().createSocket("localhost", test.gateway.thriftPort())) {
          assertThat(RawThrift.call(socket, "getTableNames"))
              .contains(context == known ? "[t]" : "client certificate");
        }
      }
    }
  }

  @Test
  void connectionsPastTheLimitAreClosed() throws Exception {
    try (TestGateway test = limited(new GatewayLimits(1, 1, 1 << 20, 8 << 20, LONG, LONG))) {
      assertThat(test.get("/health/live").statusCode()).isEqualTo(200);
      assertThat(TestGateway.exchange(test.gateway.port(), "")).isEmpty();
      try (Socket first = TestGateway.connect(test.gateway.thriftPort())) {
        assertThat(RawThrift.call(first, "getTableNames")).contains("[t]");
        assertThat(TestGateway.exchange(test.gateway.thriftPort(), "")).isEmpty();
      }
      patiently()
          .ignoreExceptions()
          .until(
              () -> {
                try (Socket later = TestGateway.connect(test.gateway.thriftPort())) {
                  return RawThrift.call(later, "getTableNames").contains("[t]");
                }
              });
    }
  }

  @Test
  void scannersAreLimitedAndExpire() throws Exception {
    try (TestGateway test =
        limited(new GatewayLimits(9, 1, 1 << 20, 8 << 20, Duration.ofSeconds(2), LONG))) {
      patiently()
          .until(
              () ->
                  test.answer("PUT", "/rest/t/scanner", "{}")
                      .matches("503.*gateway.max.scanners.*"));
      patiently().until(() -> test.answer("PUT", "/rest/t/scanner", "{}").equals("201"));
    }
  }

  @Test
  void bodiesAreLimitedAloneAndTogether() throws Exception {
    try (TestGateway test = limited(new GatewayLimits(9, 1, 1 << 20, 3 << 19, LONG, LONG))) {
      String put = "PUT /rest/t/r/f:q HTTP/1.1\r\nContent-Type: application/octet-stream\r\n";
      Callable<String> write =
          () ->
              test.answer(
                  "PUT",
                  "/rest/t/r/f:q",
                  "v".repeat(400_000),
                  "Content-Type",
                  GatewayRequest.BINARY);
      assertThat(test.answer("PUT", "/rest/t/r", "x".repeat(3 << 20)))
          .startsWith("413")
          .contains("gateway.max.message.size");
      assertThat(test.answer("PUT", "/rest/t/r", "[" + "0,".repeat(100_000) + "0]"))
          .startsWith("413")
          .contains("gateway.memory");
      assertThat(test.answer("PUT", "/rest/t/r", "[".repeat(5000)))
          .startsWith("400")
          .contains("nesting");
      try (Socket chunked = TestGateway.connect(test.gateway.port())) {
        chunked
            .getOutputStream()
            .write(
                (put + "Transfer-Encoding: chunked\r\n\r\n200000\r\n" + "v".repeat(2 << 20))
                    .getBytes(UTF_8));
        assertThat(new String(chunked.getInputStream().readNBytes(12), UTF_8))
            .isEqualTo("HTTP/1.1 413");
      }
      String unfinished = put + "Content-Length: 1000000\r\n\r\n" + "v".repeat(999_999);
      patiently().until(() -> crowdsOut(test, unfinished, write));
      patiently().until(() -> write.call().equals("200"));
    }
  }

  /** Returns false if the other request took the memory first, and so this one was refused. */
  private static boolean crowdsOut(TestGateway test, String unfinished, Callable<String> other)
      throws Exception {
    try (Socket slow = TestGateway.connect(test.gateway.port())) {
      slow.getOutputStream().write(unfinished.getBytes(UTF_8));
      while (slow.getInputStream().available() == 0) {
        if (other.call().startsWith("503")) {
          return true;
        }
      }
      return false;
    }
  }

  @Test
  void aClientThatClosesItsSideStillGetsEveryAnswer() throws Exception {
    try (TestGateway test = new TestGateway(folder, Map.of());
        Socket socket = TestGateway.connect(test.gateway.port())) {
      test.put("row", "value");
      String request = "GET /rest/t/row HTTP/1.1\r\nHost: localhost\r\n\r\n";
      socket.getOutputStream().write(request.repeat(100).getBytes(UTF_8));
      socket.shutdownOutput();
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8).split("200 OK", -1))
          .hasSize(101);
    }
  }

  @Test
  void pipelinedRequestsAreAnsweredInOrderAndAStalledOneIsDropped() throws Exception {
    try (TestGateway test =
        limited(new GatewayLimits(9, 1, 1 << 20, 8 << 20, LONG, Duration.ofSeconds(2)))) {
      StringBuilder requests = new StringBuilder();
      for (int i = 10; i < 30; i++) {
        requests.append(
            "PUT /rest/t/r/f:q HTTP/1.1\r\n"
                + "Content-Type: application/octet-stream\r\n"
                + "Content-Length: 4\r\n\r\n"
                + "<"
                + i
                + ">");
        requests.append("GET /rest/t/r/f:q HTTP/1.1\r\nAccept: application/octet-stream\r\n\r\n");
      }
      assertThat(TestGateway.exchange(test.gateway.port(), requests + "GET /rest HTT"))
          .containsSubsequence(IntStream.range(10, 30).mapToObj(i -> "<" + i + ">").toList());
    }
  }
}
