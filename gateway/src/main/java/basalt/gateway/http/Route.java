package basalt.gateway.http;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One way in through the HTTP port.
 *
 * @param pattern a path in which {@code {name}} is any one segment, and {@code {name...}} the rest
 * @param isOpen whether it is served with no credentials, and so with no database
 */
public record Route(String method, String pattern, boolean isOpen, Handler handler) {
  /** Answers a request, on a worker. */
  @FunctionalInterface
  public interface Handler {
    void handle(GatewayRequest request, GatewayReply reply) throws IOException;
  }

  public Route(String method, String pattern, Handler handler) {
    this(method, pattern, false, handler);
  }

  /** Returns the variables of a path that fits, still escaped. */
  public Optional<Map<String, String>> match(List<String> segments) {
    List<String> wanted = segmentsOf(pattern);
    Map<String, String> variables = new HashMap<>();
    for (int i = 0; i < Math.min(wanted.size(), segments.size()); i++) {
      String part = wanted.get(i);
      if (part.endsWith("...}")) {
        variables.put(
            part.substring(1, part.indexOf('.')),
            String.join("/", segments.subList(i, segments.size())));
        return Optional.of(variables);
      }
      if (part.startsWith("{")) {
        variables.put(part.substring(1, part.length() - 1), segments.get(i));
      } else if (!part.equals(segments.get(i))) {
        return Optional.empty();
      }
    }
    return wanted.size() == segments.size() ? Optional.of(variables) : Optional.empty();
  }

  /** Slashes at the end do not count. */
  @SuppressWarnings("StringSplitter")
  public static List<String> segmentsOf(String path) {
    return List.of(path.split("/"));
  }

  @Override
  public String toString() {
    return method + " " + pattern;
  }
}
