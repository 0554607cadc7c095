package basalt.gateway.console;

import static java.util.Objects.requireNonNull;

import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.Route;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** All that operators and their tools ask for. */
public final class ConsoleRoutes {
  /** The page may load and call only this server, and cannot turn text into markup. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  private static final String SCRIPT = "text/javascript";

  public static final List<Route> ALL =
      List.of(
          new Route("GET", "/health/live", true, (request, reply) -> reply.text(200, "live")),
          new Route("GET", "/health/ready", true, ConsoleRoutes::ready),
          new Route("GET", "/metrics", Metrics::send),
          new Route("GET", "/console/status", StatusPages::status),
          new Route("GET", "/console/tables", StatusPages::tables),
          new Route("GET", "/console/tables/{table}/regions", StatusPages::regions),
          new Route("GET", "/console/tables/{table}/rows", RowBrowser::send),
          new Route("GET", "/console/heat", HeatPage::send),
          new Route("POST", "/console/sql", SqlBox::run),
          new Route("GET", "/", sending("index.html", "text/html")),
          file("console.css", "text/css"),
          file("icon.svg", "image/svg+xml"),
          file("console.js", SCRIPT),
          file("page.js", SCRIPT),
          file("overview.js", SCRIPT),
          file("chart.js", SCRIPT),
          file("heat.js", SCRIPT),
          file("data.js", SCRIPT));

  private ConsoleRoutes() {}

  private static void ready(GatewayRequest request, GatewayReply reply) throws IOException {
    boolean isReady = request.services().isReady().getAsBoolean();
    reply.text(isReady ? 200 : 503, isReady ? "ready" : "not ready");
  }

  private static Route file(String name, String type) {
    return new Route("GET", "/console/" + name, sending(name, type));
  }

  private static Route.Handler sending(String name, String type) {
    return (request, reply) -> {
      try (InputStream in = requireNonNull(ConsoleRoutes.class.getResourceAsStream(name))) {
        reply
            .header("Content-Security-Policy", POLICY)
            .send(200, type + "; charset=utf-8", in::transferTo);
      }
    };
  }
}
