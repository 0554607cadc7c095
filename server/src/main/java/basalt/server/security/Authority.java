package basalt.server.security;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.runtime.Clock;
import basalt.runtime.Randomness;
import basalt.storage.io.LocalDisk;
import basalt.wire.security.KeyFile;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** A small certificate authority in a private folder. */
public record Authority(Path folder) {
  public static final String SERVER_SETTINGS = "server.properties";

  private static final String TRUST = "ca.pem";
  private static final String OWN_KEY = "ca-key.pem";
  private static final String NODE_KEY = "node.pem";
  private static final String NODE_NAME = "basalt-node";

  private static final int AUTHORITY_DAYS = 3650;
  private static final int CERTIFICATE_DAYS = 825;
  private static final Pattern HOST =
      Pattern.compile("(?![0-9.]+$)[A-Za-z0-9][A-Za-z0-9.-]{0,252}");

  private static final Pattern USER =
      Pattern.compile(
          "(?!(ca|ca-key|node|server|basalt-node)$)\\w[\\w.@-]{0,63}", Pattern.CASE_INSENSITIVE);

  public boolean exists() {
    return Files.exists(folder.resolve(OWN_KEY));
  }

  /** Makes the authority, one key for all nodes, the first admin's, and the nodes' settings. */
  public void create(List<String> hosts, String admin) throws IOException {
    checkUser(admin);
    GeneralNames names = alternativeNames(hosts);
    Files.createDirectories(folder, LocalDisk.privately(folder, "rwx------"));
    KeyFile own =
        generate(
            Optional.empty(),
            "Basalt authority",
            AUTHORITY_DAYS,
            Extension.create(Extension.basicConstraints, true, new BasicConstraints(0)),
            Extension.create(
                Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign)));
    try {
      PrivateFiles.create(folder.resolve(TRUST), KeyFile.toPem(own.chain().get(0)));
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
    save(OWN_KEY, own);
    save(NODE_KEY, certifyNodes(own, names));
    PrivateFiles.create(
        folder.resolve(SERVER_SETTINGS),
        "authentication = true\nadmins = "
            + admin
            + "\ntls.key = "
            + folder.toAbsolutePath().resolve(NODE_KEY)
            + "\ntls.trust = "
            + folder.toAbsolutePath().resolve(TRUST)
            + "\n");
    addUser(admin);
  }

  /** Replaces the nodes' key by one for these hosts. Nodes take it when they restart. */
  public void renewNodes(List<String> hosts) throws IOException {
    String fresh = NODE_KEY + ".new";
    Files.deleteIfExists(folder.resolve(fresh));
    save(fresh, certifyNodes(KeyFile.read(folder.resolve(OWN_KEY)), alternativeNames(hosts)));
    Files.move(folder.resolve(fresh), folder.resolve(NODE_KEY), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Makes a user's key, with which no server can be run, and returns the user's login file. */
  public Path addUser(String user) throws IOException {
    checkUser(user);
    if (Files.exists(folder.resolve(user + ".pem"))) {
      throw ErrorCode.INVALID_ARGUMENT.exception("%s has a key for %s already.", folder, user);
    }
    save(
        user + ".pem",
        generate(
            Optional.of(KeyFile.read(folder.resolve(OWN_KEY))),
            user,
            CERTIFICATE_DAYS,
            signingOnly(),
            purposes(KeyPurposeId.id_kp_clientAuth)));
    Files.deleteIfExists(loginOf(user));
    PrivateFiles.create(loginOf(user), "trust = " + TRUST + "\nkey = " + user + ".pem\n");
    return loginOf(user);
  }

  public Path loginOf(String user) {
    return folder.resolve(user + ".login");
  }

  private static void checkUser(String user) {
    if (!USER.matcher(user).matches()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "'%s' cannot name a user's key. It takes up to 64 letters, digits and _ . @ -, and ca,"
              + " node and server are taken.",
          Bytes.of(user).brief());
    }
  }

  private static GeneralNames alternativeNames(List<String> hosts) {
    return new GeneralNames(
        Stream.concat(hosts.stream(), Stream.of("localhost", "127.0.0.1", "::1"))
            .distinct()
            .map(
                host -> {
                  boolean isAddress = IPAddress.isValid(host);
                  if (!isAddress && !HOST.matcher(host).matches()) {
                    throw ErrorCode.INVALID_ARGUMENT.exception(
                        "'%s' is not a host's name or address.", Bytes.of(host).brief());
                  }
                  return new GeneralName(
                      isAddress ? GeneralName.iPAddress : GeneralName.dNSName, host);
                })
            .toArray(GeneralName[]::new));
  }

  private KeyFile certifyNodes(KeyFile own, GeneralNames names) throws IOException {
    return generate(
        Optional.of(own),
        NODE_NAME,
        CERTIFICATE_DAYS,
        signingOnly(),
        purposes(KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth),
        Extension.create(Extension.subjectAlternativeName, false, names));
  }

  private static Extension signingOnly() throws IOException {
    return Extension.create(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature));
  }

  private static Extension purposes(KeyPurposeId... purposes) throws IOException {
    return Extension.create(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes));
  }

  private void save(String name, KeyFile key) throws IOException {
    try {
      PrivateFiles.create(folder.resolve(name), key.toPem());
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  /** With no signer, the certificate signs itself. */
  private static KeyFile generate(
      Optional<KeyFile> signer, String name, int days, Extension... extensions) throws IOException {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      KeyPair keys = generator.generateKeyPair();
      X500Principal subject = new X500Principal("CN=" + name);
      Optional<X509Certificate> issuer = signer.map(key -> key.chain().get(0));
      // A day early, for machines whose clocks are behind.
      Instant start = Instant.ofEpochMilli(Clock.SYSTEM.millis()).minus(Duration.ofDays(1));
      X509v3CertificateBuilder certificate =
          new JcaX509v3CertificateBuilder(
              issuer.map(X509Certificate::getSubjectX500Principal).orElse(subject),
              BigInteger.valueOf(Randomness.SYSTEM.uniqueLong() >>> 1),
              Date.from(start),
              Date.from(start.plus(Duration.ofDays(days))),
              subject,
              keys.getPublic());
      JcaX509ExtensionUtils identifiers = new JcaX509ExtensionUtils();
      certificate.addExtension(
          Extension.subjectKeyIdentifier,
          false,
          identifiers.createSubjectKeyIdentifier(keys.getPublic()));
      if (issuer.isPresent()) {
        certificate.addExtension(
            Extension.authorityKeyIdentifier,
            false,
            identifiers.createAuthorityKeyIdentifier(issuer.get()));
      }
      for (Extension extension : extensions) {
        certificate.addExtension(extension);
      }
      ContentSigner signature =
          new JcaContentSignerBuilder("SHA256withECDSA")
              .build(signer.map(KeyFile::key).orElse(keys.getPrivate()));
      return new KeyFile(
          keys.getPrivate(),
          List.of(new JcaX509CertificateConverter().getCertificate(certificate.build(signature))));
    } catch (GeneralSecurityException | OperatorCreationException e) {
      throw new IOException("Cannot make a certificate: " + e.getMessage(), e);
    }
  }
}
