package basalt.gateway.console;

import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.Route;
import java.io.IOException;
import java.util.List;

/** All that operators and their tools ask for. */
public final class ConsoleRoutes {
  public static final List<Route> ALL =
      List.of(
          new Route("GET", "/health/live", true, (request, reply) -> reply.text(200, "live")),
          new Route("GET", "/health/ready", true, ConsoleRoutes::ready),
          new Route("GET", "/metrics", Metrics::send),
          // These ask who the caller is themselves, or are what the sign-in page needs.
          new Route("GET", "/", true, SignInPages::home),
          new Route("POST", "/console/session", true, SignInPages::signIn),
          new Route("GET", "/console/console.css", true, PageFiles.sending("console.css")),
          new Route("GET", "/console/icon.svg", true, PageFiles.sending("icon.svg")),
          new Route("GET", "/console/sign-in.js", true, PageFiles.sending("sign-in.js")),
          // The rest are for those who have signed in.
          new Route("GET", "/console/session", SignInPages::describe),
          new Route("DELETE", "/console/session", SignInPages::signOut),
          new Route("GET", "/console/status", StatusPage::send),
          new Route("GET", "/console/tables", TablePages::tables),
          new Route("GET", "/console/tables/{table}/regions", TablePages::regions),
          new Route("GET", "/console/tables/{table}/rows", RowBrowser::send),
          new Route("GET", "/console/tables/{table}/value", RowBrowser::sendValue),
          new Route("GET", "/console/heat", HeatPage::send),
          new Route("POST", "/console/sql", SqlBox::run),
          new Route("GET", "/console/sql/tables", SqlBox::tables),
          new Route("GET", "/console/queries", ActivityPages::queries),
          new Route("DELETE", "/console/queries/{query}", ActivityPages::cancel),
          new Route("GET", "/console/conflicts", ActivityPages::conflicts),
          new Route("GET", "/console/streams", CopyPages::streams),
          new Route("GET", "/console/peers", CopyPages::peers),
          new Route("GET", "/console/backups", CopyPages::backups),
          new Route("GET", "/console/{script}", PageFiles::sendScript));

  private ConsoleRoutes() {}

  /** Whether the console's own pages ask for a route, and so may show their cookie to it. */
  public static boolean isOfPage(Route route) {
    return route.pattern().startsWith("/console/")
        || (route.pattern().equals("/") && route.method().equals("GET"));
  }

  private static void ready(GatewayRequest request, GatewayReply reply) throws IOException {
    boolean isReady = request.services().isReady().getAsBoolean();
    reply.text(isReady ? 200 : 503, isReady ? "ready" : "not ready");
  }
}
