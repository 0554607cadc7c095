package basalt.gateway;

import basalt.api.Database;
import basalt.gateway.http.Services;
import basalt.gateway.rows.CallMemory;
import basalt.gateway.thrift.ThriftOptions;
import basalt.runtime.UnsentReplies;
import basalt.sql.protocol.KnownConnections;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;

/** What the connections of both ports share. */
record PortContext(
    CallerLogin callerLogin,
    Optional<SSLContext> tls,
    SiteCheck sites,
    Services services,
    CallMemory callMemory,
    UnsentReplies unsentSql,
    KnownConnections sqlConnections,
    GatewayLimits limits,
    ThriftOptions thrift,
    Executor workers) {
  Optional<Database> admit(
      Optional<String> authorization,
      Optional<SSLSession> session,
      InetSocketAddress peer,
      Optional<String> actingAs) {
    return callerLogin.admit(
        new CallerLogin.Credentials(
            authorization,
            session.map(PortContext::certificatesOf).orElse(List.of()),
            peer,
            actingAs));
  }

  private static List<X509Certificate> certificatesOf(SSLSession session) {
    try {
      return Stream.of(session.getPeerCertificates()).map(X509Certificate.class::cast).toList();
    } catch (SSLPeerUnverifiedException e) {
      return List.of();
    }
  }
}
