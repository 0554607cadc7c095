package basalt.gateway;

import basalt.gateway.console.ConsoleRoutes;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.HttpFailure;
import basalt.gateway.http.Route;
import basalt.gateway.rest.RestRoutes;
import basalt.sql.protocol.SqlCall;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

  /** Phoenix's Query Server. A lambda leaves its classes unloaded until the first call. */
  private static final Route THIN =
      new Route("POST", "/", (request, reply) -> ThinPage.answer(request, reply));

  public static final List<Route> ALL =
      Stream.of(List.of(JDBC, THIN), ConsoleRoutes.ALL, RestRoutes.ALL)
          .flatMap(List::stream)
          .toList();

  record Match(Route route, Map<String, String> variables) {}

  /** The routes that share a pattern. */
  private record Resource(List<String> segments, List<Route> routes) {
    Route routeOf(String method, GatewayReply reply) {
      for (Route route : routes) {
        if (route.method().equals(method)) {
          return route;
        }
      }
      String allowed = routes.stream().map(Route::method).collect(Collectors.joining(", "));
      reply.header("Allow", allowed);
      throw new HttpFailure(405, "This takes " + allowed + ".");
    }

    boolean fits(List<String> path) {
      boolean takesRest = segments.get(segments.size() - 1).endsWith("...}");
      if (takesRest ? path.size() < segments.size() : path.size() != segments.size()) {
        return false;
      }
      for (int i = 0; i < segments.size(); i++) {
        if (!segments.get(i).startsWith("{") && !segments.get(i).equals(path.get(i))) {
          return false;
        }
      }
      return true;
    }

    Map<String, String> variablesOf(List<String> path) {
      Map<String, String> variables = new HashMap<>();
      for (int i = 0; i < segments.size(); i++) {
        String part = segments.get(i);
        if (part.endsWith("...}")) {
          variables.put(
              part.substring(1, part.indexOf('.')), String.join("/", path.subList(i, path.size())));
        } else if (part.startsWith("{")) {
          variables.put(part.substring(1, part.length() - 1), path.get(i));
        }
      }
      return variables;
    }
  }

  private static final List<Resource> RESOURCES =
      ALL.stream()
          .collect(Collectors.groupingBy(Route::pattern, LinkedHashMap::new, Collectors.toList()))
          .entrySet()
          .stream()
          .map(alike -> new Resource(segmentsOf(alike.getKey()), alike.getValue()))
          .toList();

  private static final Set<String> OWN_ROOTS = firstSegments(2);
  private static final Set<String> OWN_FOLDERS = firstSegments(3);

  private Routes() {}

  private static Set<String> firstSegments(int pathSize) {
    return RESOURCES.stream()
        .map(Resource::segments)
        .filter(path -> path.size() == pathSize)
        .map(path -> path.get(1))
        .collect(Collectors.toUnmodifiableSet());
  }

  /** The first pattern that fits decides, whatever the method. */
  static Match find(String method, List<String> path, GatewayReply reply) {
    for (Resource resource : RESOURCES) {
      if (resource.fits(path)) {
        return new Match(resource.routeOf(method, reply), resource.variablesOf(path));
      }
    }
    throw HttpFailure.noSuchPage();
  }

  /**
   * HBase serves REST at the root. So does Basalt, where the path is none of its own, and for the
   * root itself if the caller takes no HTML and does not post.
   */
  static List<String> withRestPrefix(String method, List<String> path, String accept) {
    boolean isOwn =
        switch (path.size()) {
          case 1 -> method.equals("POST") || accept.contains("html") || accept.contains("*");
          case 2 -> OWN_ROOTS.contains(path.get(1));
          default -> OWN_FOLDERS.contains(path.get(1));
        };
    return isOwn ? path : Stream.concat(Stream.of("", "rest"), path.stream().skip(1)).toList();
  }

  /** Slashes at the end do not count, and the root has one empty segment. */
  @SuppressWarnings("StringSplitter")
  static List<String> segmentsOf(String path) {
    String[] segments = path.split("/");
    return segments.length == 0 ? List.of("") : List.of(segments);
  }
}
