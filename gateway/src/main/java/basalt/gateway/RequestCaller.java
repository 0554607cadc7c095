package basalt.gateway;

import basalt.api.Database;
import basalt.gateway.http.Caller;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.HttpFailure;
import basalt.gateway.http.SignIns;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds out who has sent one HTTP request. One thread at a time. */
final class RequestCaller implements Caller {
  private final PortContext front;
  private final Channel channel;
  private final HttpHeaders headers;
  private final Optional<String> actingAs;
  private final boolean isForConsole;
  private final GatewayReply reply;
  private @Nullable Database database;

  /** Only the console's routes take its cookie. The reply is for the challenge of a refusal. */
  RequestCaller(
      PortContext front,
      Channel channel,
      HttpHeaders headers,
      Optional<String> actingAs,
      boolean isForConsole,
      GatewayReply reply) {
    this.front = front;
    this.channel = channel;
    this.headers = headers;
    this.actingAs = actingAs;
    this.isForConsole = isForConsole;
    this.reply = reply;
  }

  @Override
  public Database database() {
    if (database == null) {
      database = find().orElseThrow(this::refusal);
    }
    return database;
  }

  /** Asks anew, since a password, token or certificate can be withdrawn. */
  Optional<Database> find() {
    // A server with no logins has no TLS, and must not mind a cookie from when it had.
    Optional<String> cookie =
        isForConsole && front.tls().isPresent() ? SignIns.cookieOf(headers) : Optional.empty();
    if (cookie.isEmpty()) {
      return admit(Optional.ofNullable(headers.get(HttpHeaderNames.AUTHORIZATION)));
    }
    SignIns signIns = front.services().signIns();
    Optional<Database> found =
        signIns.authorizationOf(cookie.get()).flatMap(secret -> admit(Optional.of(secret)));
    if (found.isEmpty()) {
      signIns.forget(headers);
    }
    return found;
  }

  @Override
  public void prove(Optional<String> authorization) {
    if (admit(authorization).isEmpty()) {
      throw refusal();
    }
  }

  private Optional<Database> admit(Optional<String> authorization) {
    return front.admit(
        authorization,
        Optional.ofNullable(channel.pipeline().get(SslHandler.class))
            .map(tls -> tls.engine().getSession()),
        (InetSocketAddress) channel.remoteAddress(),
        actingAs);
  }

  private HttpFailure refusal() {
    // At a challenge of Basic, a browser would put its own dialog over the sign-in page.
    boolean isBrowser = isForConsole && headers.contains("Sec-Fetch-Dest");
    reply.header(
        "WWW-Authenticate",
        isBrowser ? "Bearer realm=\"Basalt\"" : front.callerLogin().challenge());
    return new HttpFailure(401, "This needs a valid password, token or client certificate.");
  }
}
