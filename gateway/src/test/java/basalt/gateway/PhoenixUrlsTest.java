package basalt.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Basalt's JDBC driver reaches the HTTP port by Phoenix's URLs. */
class PhoenixUrlsTest {
  @Test
  void theFirstNodeThatAnswersIsUsed(@TempDir Path folder) throws Exception {
    try (TestGateway test = new TestGateway(folder, Map.of());
        Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String url = "jdbc:phoenix:localhost:2181:/hbase;AutoCommit=true;schema=S;basalt.http.port=";
      assertThatThrownBy(() -> DriverManager.getConnection(url + deaf.getLocalPort()))
          .hasMessageContainingAll("localhost:" + deaf.getLocalPort(), "basalt.http.port");

      String nodes = ";basalt.nodes=localhost:" + deaf.getLocalPort() + ",localhost";
      try (Connection connection = DriverManager.getConnection(url + test.gateway.port() + nodes)) {
        assertThat(connection.isValid(30)).isTrue();
        assertThat(connection.getAutoCommit()).isTrue();
        assertThat(connection.getSchema()).isEqualTo("S");
      }
    }
  }
}
