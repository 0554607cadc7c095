package basalt.gateway.http;

import basalt.api.access.Secrets;
import basalt.runtime.Clock;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.cookie.Cookie;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The browsers that have signed in to this node's console. A cookie stands for the password or
 * token that was given, which is checked again at each request. A cookie that stands for nothing
 * means "signed out", also if the browser has a certificate. Safe for many threads.
 */
public final class SignIns {
  private static final Duration LIFE = Duration.ofHours(12);
  private static final int MAX_KEPT = 4096;
  private static final Pattern PORT = Pattern.compile(":(\\d{1,5})$");

  /** Not a record, whose text would show the secret. */
  private static final class SignIn {
    final String authorization;
    final long startNanos;

    SignIn(String authorization, long startNanos) {
      this.authorization = authorization;
      this.startNanos = startNanos;
    }
  }

  private final Clock clock;

  /** Guarded by this. By the hash of the cookie, in order of last use. */
  private final Map<String, SignIn> byHash = new LinkedHashMap<>(16, 1, true);

  public SignIns(Clock clock) {
    this.clock = clock;
  }

  /** Browsers send a host's cookies to all its ports, and several nodes may share a host. */
  private static String cookieName(HttpHeaders headers) {
    Matcher port = PORT.matcher(headers.get(HttpHeaderNames.HOST, ""));
    return "__Host-basalt" + (port.find() ? "-" + port.group(1) : "");
  }

  /** Returns the console's cookie, if a request has one. */
  public static Optional<String> cookieOf(HttpHeaders headers) {
    String name = cookieName(headers);
    return headers.getAll(HttpHeaderNames.COOKIE).stream()
        .flatMap(header -> ServerCookieDecoder.LAX.decodeAll(header).stream())
        .filter(cookie -> cookie.name().equals(name))
        .map(Cookie::value)
        .findFirst();
  }

  /** Returns the Authorization header that a cookie stands for. */
  public synchronized Optional<String> authorizationOf(String cookie) {
    return Optional.ofNullable(byHash.get(Secrets.hashToken(cookie)))
        .filter(signIn -> !hasExpired(signIn))
        .map(signIn -> signIn.authorization);
  }

  /** Takes an Authorization header that has been admitted. */
  public synchronized void signIn(HttpHeaders headers, String authorization, GatewayReply reply) {
    forget(headers);
    byHash.values().removeIf(this::hasExpired);
    String cookie = Secrets.newToken();
    byHash.put(Secrets.hashToken(cookie), new SignIn(authorization, clock.nanos()));
    if (byHash.size() > MAX_KEPT) {
      byHash.remove(byHash.keySet().iterator().next());
    }
    setCookie(headers, cookie, reply);
  }

  /** Has the browser's certificate count again. */
  public synchronized void signInByCertificate(HttpHeaders headers, GatewayReply reply) {
    forget(headers);
    setCookie(headers, "; Max-Age=0", reply);
  }

  public synchronized void signOut(HttpHeaders headers, GatewayReply reply) {
    forget(headers);
    setCookie(headers, "none", reply);
  }

  /** Ends the sign-in that a request has the cookie of. */
  public synchronized void forget(HttpHeaders headers) {
    cookieOf(headers).map(Secrets::hashToken).ifPresent(byHash::remove);
  }

  private boolean hasExpired(SignIn signIn) {
    return clock.nanos() - signIn.startNanos > LIFE.toNanos();
  }

  private static void setCookie(HttpHeaders headers, String value, GatewayReply reply) {
    reply.header(
        "Set-Cookie",
        cookieName(headers) + "=" + value + "; Path=/; Secure; HttpOnly; SameSite=Lax");
  }
}
