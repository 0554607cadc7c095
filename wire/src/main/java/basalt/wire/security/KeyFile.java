package basalt.wire.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A PEM file with a private key, in unencrypted PKCS #8, and its chain, its own certificate first.
 */
public record KeyFile(PrivateKey key, List<X509Certificate> chain) {
  private static final int MAX_BYTES = 1 << 20;
  private static final String KEY = "PRIVATE KEY";
  private static final String CERTIFICATE = "CERTIFICATE";

  public static KeyFile read(Path file) {
    List<X509Certificate> chain = readCertificates(file);
    try {
      return new KeyFile(
          KeyFactory.getInstance(chain.get(0).getPublicKey().getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(blocks(file, KEY).get(0))),
          chain);
    } catch (GeneralSecurityException e) {
      throw refusal(file, "its key is not of the kind of its first certificate");
    }
  }

  /** Returns the one or more certificates of any PEM file. */
  public static List<X509Certificate> readCertificates(Path file) {
    List<X509Certificate> certificates = new ArrayList<>();
    try {
      CertificateFactory factory = CertificateFactory.getInstance("X.509");
      for (byte[] block : blocks(file, CERTIFICATE)) {
        certificates.add(
            (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(block)));
      }
    } catch (GeneralSecurityException e) {
      throw refusal(file, "a certificate is malformed");
    }
    return certificates;
  }

  /** Returns the content of its file. */
  public String toPem() throws GeneralSecurityException {
    StringBuilder text = new StringBuilder(pem(KEY, key.getEncoded()));
    for (X509Certificate certificate : chain) {
      text.append(toPem(certificate));
    }
    return text.toString();
  }

  public static String toPem(X509Certificate certificate) throws GeneralSecurityException {
    return pem(CERTIFICATE, certificate.getEncoded());
  }

  private static String pem(String kind, byte[] content) {
    return "-----BEGIN "
        + kind
        + "-----\n"
        + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content)
        + "\n-----END "
        + kind
        + "-----\n";
  }

  private static List<byte[]> blocks(Path file, String kind) {
    List<byte[]> blocks;
    try (InputStream in = Files.newInputStream(file)) {
      blocks =
          Pattern.compile("-----BEGIN " + kind + "-----([^-]*)-----END")
              .matcher(new String(in.readNBytes(MAX_BYTES), UTF_8))
              .results()
              .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
              .toList();
    } catch (IOException | IllegalArgumentException e) {
      throw refusal(file, e instanceof NoSuchFileException ? "it does not exist" : e.toString());
    }
    if (blocks.isEmpty()) {
      throw refusal(file, "it has no PEM block 'BEGIN " + kind + "'");
    }
    return blocks;
  }

  private static BasaltException refusal(Path file, String reason) {
    return ErrorCode.INVALID_ARGUMENT.exception("Cannot use %s: %s.", file, reason);
  }

  @Override
  public String toString() {
    return "the key of " + chain.get(0).getSubjectX500Principal();
  }
}
