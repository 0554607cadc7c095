package basalt.wire.security;

import basalt.api.ErrorCode;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.OptionalSslHandler;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.TrustManagerFactory;

/** TLS 1.2 and 1.3 on the JDK's provider, for both ends. */
public final class Tls {
  private Tls() {}

  /** Takes this end's key, and the file of the authorities to trust; with none, the JVM's. */
  public static SSLContext context(Optional<KeyFile> own, Optional<Path> authorities) {
    try {
      char[] noPassword = {};
      // The store is never written, and this kind spends no time on encrypting the key.
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      if (own.isPresent()) {
        store.setKeyEntry(
            "own", own.get().key(), noPassword, own.get().chain().toArray(X509Certificate[]::new));
      }
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, noPassword);
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(
          authorities.isPresent() ? storeOf(KeyFile.readCertificates(authorities.get())) : null);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("Cannot set up TLS: %s", e.getMessage());
    }
  }

  private static KeyStore storeOf(List<X509Certificate> certificates)
      throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    for (X509Certificate certificate : certificates) {
      store.setCertificateEntry(Integer.toString(store.size()), certificate);
    }
    return store;
  }

  /**
   * Returns a server's handler, which speaks TLS if the client's first bytes do. It asks for a
   * certificate without needing one.
   */
  public static ChannelHandler ifSpoken(SSLContext context) {
    return new OptionalSslHandler(
        new JdkSslContext(
            context,
            false,
            null,
            IdentityCipherSuiteFilter.INSTANCE,
            null,
            ClientAuth.OPTIONAL,
            new String[] {"TLSv1.3", "TLSv1.2"},
            false));
  }

  /** Returns a client's handler, which checks that the server's certificate is for this host. */
  public static ChannelHandler toServer(SSLContext context, InetSocketAddress server) {
    SSLEngine engine = context.createSSLEngine(server.getHostString(), server.getPort());
    engine.setUseClientMode(true);
    engine.setSSLParameters(checkingHost(engine.getSSLParameters()));
    return new SslHandler(engine);
  }

  public static SSLParameters checkingHost(SSLParameters parameters) {
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    return parameters;
  }

  public static boolean protects(Channel channel) {
    return channel.pipeline().get(SslHandler.class) != null;
  }

  /** Returns the chain that the handshake has verified, or none. */
  public static List<X509Certificate> peerChain(Channel channel) {
    SslHandler handler = channel.pipeline().get(SslHandler.class);
    try {
      return handler == null
          ? List.of()
          : Stream.of(handler.engine().getSession().getPeerCertificates())
              .map(X509Certificate.class::cast)
              .toList();
    } catch (SSLPeerUnverifiedException e) {
      return List.of();
    }
  }

  /** Returns the subject's common name, if it has exactly one. */
  public static Optional<String> commonName(X509Certificate certificate) {
    try {
      List<String> names =
          new LdapName(certificate.getSubjectX500Principal().getName())
              .getRdns().stream()
                  .filter(part -> part.size() == 1 && part.getType().equalsIgnoreCase("CN"))
                  .map(part -> part.getValue().toString())
                  .toList();
      return names.size() == 1 ? Optional.of(names.get(0)) : Optional.empty();
    } catch (InvalidNameException e) {
      return Optional.empty();
    }
  }
}
