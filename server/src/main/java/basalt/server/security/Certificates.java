package basalt.server.security;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.runtime.Clock;
import basalt.wire.security.KeyFile;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;
import org.wildfly.security.x500.GeneralName;
import org.wildfly.security.x500.X500;
import org.wildfly.security.x500.cert.AuthorityKeyIdentifierExtension;
import org.wildfly.security.x500.cert.BasicConstraintsExtension;
import org.wildfly.security.x500.cert.ExtendedKeyUsageExtension;
import org.wildfly.security.x500.cert.KeyUsage;
import org.wildfly.security.x500.cert.KeyUsageExtension;
import org.wildfly.security.x500.cert.SubjectAlternativeNamesExtension;
import org.wildfly.security.x500.cert.SubjectKeyIdentifierExtension;
import org.wildfly.security.x500.cert.X509CertificateBuilder;
import org.wildfly.security.x500.cert.X509CertificateExtension;
import org.wildfly.security.x500.cert.util.KeyUtil;

/** Makes new keys, each with its certificate. */
final class Certificates {
  private static final int AUTHORITY_DAYS = 3650;
  private static final int CERTIFICATE_DAYS = 825;
  private static final int SERIAL_BITS = 64;
  private static final Pattern ADDRESS = Pattern.compile("[0-9.]+|[0-9A-Fa-f]*:[0-9A-Fa-f:]+");
  private static final Pattern HOST_NAME =
      Pattern.compile("(?=.{1,253}$)\\p{Alnum}[\\p{Alnum}-]*(\\.\\p{Alnum}[\\p{Alnum}-]*)*");

  private Certificates() {}

  /** It signs itself, and can sign no other authority. */
  static KeyFile forAuthority(String name) throws IOException {
    return generate(
        null,
        name,
        new BasicConstraintsExtension(true, true, 0),
        new KeyUsageExtension(true, KeyUsage.keyCertSign, KeyUsage.cRLSign));
  }

  static KeyFile forNodes(KeyFile authority, String name, List<GeneralName> hosts)
      throws IOException {
    return generate(
        authority,
        name,
        new ExtendedKeyUsageExtension(
            false, List.of(X500.OID_KP_SERVER_AUTH, X500.OID_KP_CLIENT_AUTH)),
        new KeyUsageExtension(true, KeyUsage.digitalSignature),
        new SubjectAlternativeNamesExtension(false, hosts));
  }

  static KeyFile forUser(KeyFile authority, String name) throws IOException {
    return generate(
        authority,
        name,
        new ExtendedKeyUsageExtension(false, List.of(X500.OID_KP_CLIENT_AUTH)),
        new KeyUsageExtension(true, KeyUsage.digitalSignature));
  }

  /** Returns a host's name or address as a certificate states it. */
  static GeneralName hostOf(String host) {
    if (ADDRESS.matcher(host).matches()) {
      byte[] address = NetUtil.createByteArrayFromIpAddressString(host);
      if (address != null) {
        return new GeneralName.IPAddress(address);
      }
    } else if (HOST_NAME.matcher(host).matches()) {
      return new GeneralName.DNSName(host);
    }
    throw ErrorCode.INVALID_ARGUMENT.exception(
        "'%s' is not a host's name or address.", Bytes.of(host).brief());
  }

  private static KeyFile generate(
      @Nullable KeyFile signer, String name, X509CertificateExtension... extensions)
      throws IOException {
    // From yesterday, since the clocks of other machines may be behind.
    ZonedDateTime start =
        Instant.ofEpochMilli(Clock.SYSTEM.millis())
            .truncatedTo(ChronoUnit.SECONDS)
            .atZone(ZoneOffset.UTC)
            .minusDays(1);
    X500Principal subject = new X500Principal("CN=" + name);
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      KeyPair keys = generator.generateKeyPair();
      PrivateKey signingKey = signer == null ? keys.getPrivate() : signer.key();
      X509CertificateBuilder builder =
          new X509CertificateBuilder()
              .setSerialNumber(new BigInteger(SERIAL_BITS, new SecureRandom()).add(BigInteger.ONE))
              .setSubjectDn(subject)
              .setPublicKey(keys.getPublic())
              .setNotValidBefore(start)
              .setSigningKey(signingKey)
              .setSignatureAlgorithmName(
                  KeyUtil.getDefaultCompatibleSignatureAlgorithmName(signingKey))
              .addExtension(
                  new SubjectKeyIdentifierExtension(KeyUtil.getKeyIdentifier(keys.getPublic())));
      if (signer == null) {
        builder.setIssuerDn(subject).setNotValidAfter(start.plusDays(AUTHORITY_DAYS));
      } else {
        X509Certificate issuer = signer.chain().get(0);
        builder
            .setIssuerDn(issuer.getSubjectX500Principal())
            .setNotValidAfter(start.plusDays(CERTIFICATE_DAYS))
            .addExtension(
                new AuthorityKeyIdentifierExtension(
                    KeyUtil.getKeyIdentifier(issuer.getPublicKey()), null, null));
      }
      List.of(extensions).forEach(builder::addExtension);
      return new KeyFile(keys.getPrivate(), List.of(builder.build()));
    } catch (GeneralSecurityException e) {
      throw new IOException("Cannot make a certificate: " + e.getMessage(), e);
    }
  }
}
