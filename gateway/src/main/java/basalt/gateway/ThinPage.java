package basalt.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.thin.ThinCalls;
import basalt.gateway.thin.ThinFormat;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.sql.SQLException;

/** Carries one call of a thin driver, and its answer. */
final class ThinPage {
  private ThinPage() {}

  static void answer(GatewayRequest request, GatewayReply reply) throws IOException {
    // Some clients send their JSON in a header.
    byte[] body =
        request.body().isReadable()
            ? ByteBufUtil.getBytes(request.body())
            : request.header("request").orElse("").getBytes(ISO_8859_1);
    ThinFormat format = ThinFormat.of(body);
    ThinCalls calls =
        new ThinCalls(
            request.services().thinConnections(),
            request.database(),
            request.services().engines(),
            request.claim());
    try {
      send(200, format, format.write(calls.answer(format.read(body, request.claim()))), reply);
    } catch (SQLException | RuntimeException | LinkageError | StackOverflowError e) {
      // Java's driver reads a failure only under this status. Under 503, or with no reply, it
      // repeats the call for ever.
      send(500, format, format.write(ThinCalls.failure(e)), reply);
    }
  }

  private static void send(int status, ThinFormat format, byte[] body, GatewayReply reply)
      throws IOException {
    reply.send(status, format.contentType(), out -> out.write(body));
  }
}
