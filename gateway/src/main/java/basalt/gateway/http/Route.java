package basalt.gateway.http;

import java.io.IOException;

/**
 * One way in through the HTTP port.
 *
 * @param pattern a path in which {@code {name}} is any one segment, and {@code {name...}} the rest
 * @param isOpen whether its handler runs before the caller is known. To ask for the database then
 *     checks that.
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

  @Override
  public String toString() {
    return method + " " + pattern;
  }
}
