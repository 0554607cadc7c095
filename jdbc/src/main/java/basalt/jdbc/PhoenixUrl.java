package basalt.jdbc;

import basalt.sql.value.SqlError;
import basalt.wire.security.Login;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.xml.sax.InputSource;

/**
 * A URL of Phoenix's own driver. Its ports are ZooKeeper's or RPC's, so only its hosts are used:
 * each is tried in turn on the HTTP port.
 *
 * @param registry how Phoenix would find HBase: zk, rpc or master
 * @param hosts with commas between them, and perhaps with ports. It may be empty.
 * @param attributes what follows the first semicolon
 */
record PhoenixUrl(String registry, String hosts, String attributes) {
  private static final String NODES = "basalt.nodes";
  private static final String PORT = "basalt.http.port";
  private static final String PHOENIX_DRIVER = "org/apache/phoenix/jdbc/PhoenixDriver.class";
  private static final String BASALT_COMMAND = "basalt/cli/Main.class";

  /** The hosts end at a colon that is neither escaped nor within an IPv6 address. */
  private static final Pattern FORM =
      Pattern.compile(
          "jdbc:phoenix(?:\\+(zk|rpc|master))?(?!:thin(?:[:;]|$))"
              + "(?::((?:\\[[^\\];]*+]|\\\\:|[^:;])*+)[^;]*+)?(?:;(.*))?",
          Pattern.DOTALL);

  /** Phoenix takes these in any case. A TenantId that was passed over would show all tenants. */
  private static final List<String> NAMES =
      List.of("TenantId", "CurrentSCN", "AutoCommit", "schema");

  static Optional<PhoenixUrl> parse(String url) {
    Matcher parts = FORM.matcher(url);
    return parts.matches()
        ? Optional.of(
            new PhoenixUrl(
                Optional.ofNullable(parts.group(1)).orElse("zk"),
                Optional.ofNullable(parts.group(2)).orElse(""),
                Optional.ofNullable(parts.group(3)).orElse("")))
        : Optional.empty();
  }

  /**
   * Whether such URLs are meant for a real Phoenix: its driver is here, or this is one of Basalt's
   * commands, which import from them.
   */
  static boolean isForPhoenix() {
    return loaders().anyMatch(loader -> loader.getResource(PHOENIX_DRIVER) != null)
        || PhoenixUrl.class.getResource("/" + BASALT_COMMAND) != null;
  }

  private static Stream<ClassLoader> loaders() {
    return Stream.concat(
        Stream.ofNullable(Thread.currentThread().getContextClassLoader()),
        Stream.ofNullable(PhoenixUrl.class.getClassLoader()));
  }

  /** Returns the given properties, with the URL's own in place of any of the same name. */
  Properties over(Properties given) {
    Properties all = new Properties();
    given.stringPropertyNames().forEach(name -> all.setProperty(name, given.getProperty(name)));
    for (String attribute : attributes.split(";", -1)) {
      String[] pair = attribute.split("=", 2);
      if (pair.length == 2) {
        String name = pair[0].strip();
        all.setProperty(
            NAMES.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name), pair[1]);
      } else if (!attribute.isBlank()) {
        throw SqlError.CONNECTION.exception("Each part of a URL after a ';' is NAME=VALUE.");
      }
    }
    return all;
  }

  /** Connects to the first node that answers. A refused login is final. */
  Link open(Properties info) throws IOException {
    Login login = Login.of(info);
    List<String> failures = new ArrayList<>();
    for (URI node : nodes(info)) {
      try {
        return new SocketLink(node, login);
      } catch (IOException e) {
        failures.add(e.getMessage() + ".");
      }
    }
    throw new IOException(
        ("Basalt's driver took this URL, and reached no node. %s Set %s if the HTTP port is"
                + " another, or %s to HOST:PORT,... if the URL's hosts run only ZooKeeper.")
            .formatted(String.join(" ", failures), PORT, NODES));
  }

  List<URI> nodes(Properties info) throws IOException {
    Optional<String> named = setting(info, NODES);
    String port = setting(info, PORT).orElse(Integer.toString(SocketLink.DEFAULT_PORT));
    String list = named.isPresent() ? named.get() : hostsIn(info);
    List<URI> nodes = new ArrayList<>();
    for (String entry : list.split(",", -1)) {
      String given = entry.strip().replace("\\:", ":");
      String host = given.replaceFirst(":\\d+$", "");
      nodes.add(addressOf(named.isPresent() && !host.equals(given) ? given : host + ":" + port));
    }
    return nodes.stream().distinct().toList();
  }

  private static URI addressOf(String node) throws IOException {
    try {
      URI address = new URI("//" + node).parseServerAuthority();
      if (address.getPort() > 0 && address.getPort() <= 0xffff) {
        return address;
      }
      throw new URISyntaxException(node, "It has no valid port");
    } catch (URISyntaxException e) {
      throw new IOException("'%s' is not a host and a port.".formatted(node), e);
    }
  }

  private static Optional<String> setting(Properties info, String name) {
    return Optional.ofNullable(info.getProperty(name, System.getProperty(name)));
  }

  /** As in Phoenix, a URL with no hosts leaves them to HBase's settings. */
  private String hostsIn(Properties info) throws IOException {
    if (!hosts.isBlank()) {
      return hosts;
    }
    String name =
        switch (registry) {
          case "rpc" -> "hbase.client.bootstrap.servers";
          case "master" -> "hbase.masters";
          default -> "hbase.zookeeper.quorum";
        };
    String found = info.containsKey(name) ? info.getProperty(name) : fromSiteFile(name);
    return found.isBlank() ? "localhost" : found;
  }

  private static String fromSiteFile(String name) throws IOException {
    for (ClassLoader loader : loaders().toList()) {
      try (InputStream file = loader.getResourceAsStream("hbase-site.xml")) {
        if (file != null) {
          return XPathFactory.newDefaultInstance()
              .newXPath()
              .evaluate(
                  "(//property[normalize-space(name)='%s'])[last()]/value".formatted(name),
                  new InputSource(file));
        }
      } catch (XPathExpressionException e) {
        throw new IOException("The hbase-site.xml on the class path is malformed.", e);
      }
    }
    return "";
  }
}
