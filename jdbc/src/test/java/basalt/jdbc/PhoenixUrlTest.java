package basalt.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PhoenixUrlTest {
  @TempDir Path folder;

  private static List<String> nodes(String url) throws IOException {
    PhoenixUrl parsed = PhoenixUrl.parse(url).orElseThrow();
    return parsed.nodes(parsed.over(new Properties())).stream().map(URI::getAuthority).toList();
  }

  private <T> T withFile(String name, String text, Callable<T> work) throws Exception {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Thread.currentThread().setContextClassLoader(loader);
      return work.call();
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jdbc:phoenix                                         | localhost:16010
          jdbc:phoenix:;TenantId=a                             | localhost:16010
          jdbc:phoenix::2181:/hbase                            | localhost:16010
          jdbc:phoenix:thinker                                 | thinker:16010
          jdbc:phoenix:a,b:2181:/hbase:me@REALM:/etc/me.keytab | a:16010 b:16010
          jdbc:phoenix+zk:a\\:2181,b\\:2182::/hbase;           | a:16010 b:16010
          jdbc:phoenix+rpc:a\\:16020,a\\:16021                 | a:16010
          jdbc:phoenix+master:[::1]\\:16000;basalt.http.port=9 | [::1]:9
          jdbc:phoenix:zk;basalt.nodes=a:8,b                   | a:8 b:16010
          jdbc:phoenix;hbase.zookeeper.quorum=a:2181,b         | a:16010 b:16010
          """)
  void theHostsAreTriedOnTheHttpPort(String url, String expected) throws IOException {
    assertThat(new Driver().acceptsURL(url)).isTrue();
    assertThat(String.join(" ", nodes(url))).isEqualTo(expected);
  }

  @Test
  void aBareUrlTakesTheHostsOfTheSiteFile() throws Exception {
    String site =
        "<configuration><property><name>hbase.zookeeper.quorum</name><value>a, b</value>"
            + "</property></configuration>";
    assertThat(withFile("hbase-site.xml", site, () -> nodes("jdbc:phoenix")))
        .containsExactly("a:16010", "b:16010");
  }

  @Test
  void otherDriversKeepTheirUrls() throws Exception {
    Driver driver = new Driver();
    assertThat(driver.acceptsURL("jdbc:phoenix:thin:url=http://a:8765")).isFalse();
    assertThat(driver.acceptsURL("jdbc:phoenixes:a")).isFalse();
    assertThat(
            withFile(
                "org/apache/phoenix/jdbc/PhoenixDriver.class",
                "",
                () -> driver.acceptsURL("jdbc:phoenix:a")))
        .isFalse();
  }

  @Test
  void theUrlsPropertiesWinAndMayBeInAnyCase() {
    Properties given = new Properties();
    given.putAll(Map.of("TenantId", "given", "user", "ada"));
    assertThat(PhoenixUrl.parse("jdbc:phoenix:a;tenantid=x=y").orElseThrow().over(given))
        .isEqualTo(Map.of("TenantId", "x=y", "user", "ada"));
  }

  @Test
  void whatIsMalformedIsNamed() {
    assertThatThrownBy(() -> new Driver().connect("jdbc:phoenix:a;TenantId", null))
        .hasMessageContaining("NAME=VALUE");
    assertThatThrownBy(() -> nodes("jdbc:phoenix:a;basalt.http.port=x"))
        .hasMessage("'a:x' is not a host and a port.");
  }
}
