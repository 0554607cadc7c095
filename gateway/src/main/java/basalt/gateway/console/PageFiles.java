package basalt.gateway.console;

import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.HttpFailure;
import basalt.gateway.http.Route;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;

/** The console's HTML, style and scripts, which are resources of this package. */
final class PageFiles {
  /** The page may load and call only this server, and cannot turn text into markup. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  private static final Pattern SCRIPT = Pattern.compile("[a-z-]+\\.js");

  private PageFiles() {}

  static Route.Handler sending(String name) {
    return (request, reply) -> send(200, name, reply);
  }

  static void sendScript(GatewayRequest request, GatewayReply reply) throws IOException {
    String name = request.variable("script");
    if (!SCRIPT.matcher(name).matches()) {
      throw HttpFailure.noSuchPage();
    }
    send(200, name, reply);
  }

  static void send(int status, String name, GatewayReply reply) throws IOException {
    String type =
        switch (name.substring(name.lastIndexOf('.'))) {
          case ".html" -> "text/html";
          case ".css" -> "text/css";
          case ".svg" -> "image/svg+xml";
          default -> "text/javascript";
        };
    try (InputStream in = PageFiles.class.getResourceAsStream(name)) {
      if (in == null) {
        throw HttpFailure.noSuchPage();
      }
      reply
          .header("Content-Security-Policy", POLICY)
          .send(status, type + "; charset=utf-8", in::transferTo);
    }
  }
}
