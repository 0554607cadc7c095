package basalt.gateway;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.gateway.console.ConsoleRoutes;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.HttpFailure;
import basalt.gateway.http.UrlPath;
import basalt.gateway.rows.CallMemory;
import basalt.sql.SqlEngine;
import basalt.sql.protocol.SqlCall;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One whole request, and the steps that answer it on a worker. */
record Exchange(
    PortContext front, Channel channel, HttpRequest head, ByteBuf body, CallMemory.Claim claim) {
  private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);

  /** What becomes of the connection. */
  sealed interface Sequel {
    /** It sends the end of the reply, and then takes another request or is closed. */
    record Http(LastHttpContent end, boolean staysOpen) implements Sequel {}

    /** It is closed at once. */
    record Cut() implements Sequel {}

    /** It carries SQL, for as long as the login that opened it holds. */
    record Jdbc(Supplier<SqlEngine> engine, BooleanSupplier isLoginValid) implements Sequel {}
  }

  Sequel run() {
    boolean keepsAlive = HttpUtil.isKeepAlive(head);
    ChannelReply reply = new ChannelReply(channel, front.limits().patience(), keepsAlive);
    try {
      try {
        UrlPath target = UrlPath.parse(head.uri());
        SiteCheck.checkOrigin(head.headers(), target.path());
        // No browser lets a page ask for this upgrade, so the driver may use any name.
        if (target.path().equals(SqlCall.PATH)
            && SqlCall.PROTOCOL.equals(head.headers().get(HttpHeaderNames.UPGRADE))) {
          RequestCaller caller = caller(Optional.empty(), false, reply);
          Database user = caller.database();
          // A password, token or certificate can be withdrawn.
          boolean hasSecret =
              front.tls().isPresent() || head.headers().contains(HttpHeaderNames.AUTHORIZATION);
          return new Sequel.Jdbc(
              () -> front.services().engines().apply(user),
              () -> !hasSecret || caller.find().isPresent());
        }
        route(target, reply);
      } catch (RuntimeException e) {
        report(e, reply);
      }
      return new Sequel.Http(requireNonNull(reply.end()), keepsAlive);
    } catch (IOException e) {
      LOG.debug("Closing {}", channel.remoteAddress(), e);
      return new Sequel.Cut();
    }
  }

  private void route(UrlPath target, GatewayReply reply) throws IOException {
    if (front.tls().isEmpty()) {
      front.sites().checkHost(head.headers());
    }
    List<String> segments = Routes.segmentsOf(target.path());
    Routes.Match match =
        Routes.find(
            head.method().name().equals("HEAD") ? "GET" : head.method().name(),
            Routes.withRestPrefix(
                head.method().name(), segments, head.headers().get(HttpHeaderNames.ACCEPT, "*/*")),
            reply);
    RequestCaller caller = caller(doAsOf(target), ConsoleRoutes.isOfPage(match.route()), reply);
    if (!match.route().isOpen()) {
      caller.database();
    }
    if (head.headers().contains(HttpHeaderNames.CONTENT_ENCODING)) {
      throw new HttpFailure(415, "A body cannot have a Content-Encoding.");
    }
    String host = head.headers().get(HttpHeaderNames.HOST);
    String url =
        (host == null ? "" : (front.tls().isPresent() ? "https://" : "http://") + host)
            + String.join("/", segments);
    match
        .route()
        .handler()
        .handle(
            new GatewayRequest(
                url,
                target,
                match.variables(),
                head.headers(),
                body,
                caller,
                claim,
                front.services()),
            reply);
  }

  /** HBase takes the name in any case. One that is passed over would leave the proxy's rights. */
  private static Optional<String> doAsOf(UrlPath target) {
    List<String> users = new ArrayList<>();
    for (String name : target.query().keySet()) {
      if (UrlPath.decode(name).toText().equalsIgnoreCase("doAs")) {
        target.all(name).forEach(user -> users.add(user.toText()));
      }
    }
    // A proxy may have added its own to one from its client.
    if (users.size() > 1 || users.contains("")) {
      throw new HttpFailure(400, "doAs must name one user, and come once.");
    }
    return users.stream().findFirst();
  }

  private RequestCaller caller(
      Optional<String> actingAs, boolean isForConsole, GatewayReply reply) {
    return new RequestCaller(front, channel, head.headers(), actingAs, isForConsole, reply);
  }

  /** Once a reply has begun, only cutting it off can tell the client that it is not whole. */
  private void report(RuntimeException cause, ChannelReply reply) throws IOException {
    if (!(cause instanceof HttpFailure)
        && BasaltException.from(cause).code() == ErrorCode.INTERNAL) {
      LOG.error("An HTTP request failed", cause);
    }
    if (reply.hasStarted()) {
      throw new IOException(cause);
    }
    HttpFailure failure = HttpFailure.from(cause);
    reply.text(failure.status(), failure.getMessage());
  }
}
