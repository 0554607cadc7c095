package basalt.gateway;

import basalt.gateway.console.ConsoleRoutes;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.HttpFailure;
import basalt.gateway.http.Route;
import basalt.gateway.rest.RestRoutes;
import basalt.sql.protocol.SqlCall;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every way in through the HTTP port. */
public final class Routes {
  /** The JDBC driver's request, after which its connection no longer speaks HTTP. */
  static final Route JDBC =
      new Route(
          "GET",
          SqlCall.PATH,
          (request, reply) ->
              reply.text(
                  426,
                  "This is for Basalt's JDBC driver, of the version that basalt sql --driver-jar"
                      + " gives."));

  public static final List<Route> ALL =
      Stream.of(List.of(JDBC), ConsoleRoutes.ALL, RestRoutes.ALL).flatMap(List::stream).toList();

  record Match(Route route, Map<String, String> variables) {}

  private Routes() {}

  /** The first pattern that fits decides, whatever the method. */
  static Match find(String method, String path, GatewayReply reply) {
    List<String> segments = Route.segmentsOf(path);
    for (Route first : ALL) {
      Optional<Map<String, String>> variables = first.match(segments);
      if (variables.isPresent()) {
        List<Route> alike =
            ALL.stream().filter(route -> route.pattern().equals(first.pattern())).toList();
        return new Match(
            alike.stream()
                .filter(route -> route.method().equals(method))
                .findFirst()
                .orElseThrow(
                    () -> {
                      String allowed =
                          alike.stream().map(Route::method).collect(Collectors.joining(", "));
                      reply.header("Allow", allowed);
                      return new HttpFailure(405, "This takes " + allowed + ".");
                    }),
            variables.get());
      }
    }
    throw new HttpFailure(404, "There is no such page.");
  }
}
