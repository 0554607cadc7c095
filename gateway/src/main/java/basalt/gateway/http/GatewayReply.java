package basalt.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;

/** The answer to one request. A handler sends it once. */
public interface GatewayReply {
  /** Writes a body of any length. A long one leaves while it is being written. */
  @FunctionalInterface
  interface Body {
    void writeTo(OutputStream out) throws IOException;
  }

  GatewayReply header(String name, String value);

  /** Sends a status with no body. */
  void send(int status) throws IOException;

  void send(int status, String contentType, Body body) throws IOException;

  default void text(int status, String line) throws IOException {
    send(status, "text/plain; charset=utf-8", out -> out.write((line + "\n").getBytes(UTF_8)));
  }

  default void json(Json json) throws IOException {
    send(200, GatewayRequest.JSON, json::writeTo);
  }
}
