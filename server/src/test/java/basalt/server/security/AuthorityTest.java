package basalt.server.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.wire.security.KeyFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertPathValidator;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuthorityTest {
  private static final String SERVER = "1.3.6.1.5.5.7.3.1";
  private static final String CLIENT = "1.3.6.1.5.5.7.3.2";

  @TempDir Path folder;

  @Test
  void nodesMayServeTheirHostsAndUsersMayOnlyLogIn() throws Exception {
    new Authority(folder).create(List.of("db-1.example", "10.0.0.11", "fd00::7"), "ada@example");
    X509Certificate node = signed("node.pem");
    X509Certificate user = signed("ada@example.pem");

    assertThat(node.getSubjectAlternativeNames())
        .map(name -> name.get(0) + " " + name.get(1))
        .containsExactly(
            "2 db-1.example",
            "7 10.0.0.11",
            "7 fd00:0:0:0:0:0:0:7",
            "2 localhost",
            "7 127.0.0.1",
            "7 0:0:0:0:0:0:0:1");
    assertThat(node.getExtendedKeyUsage()).containsExactly(SERVER, CLIENT);
    assertThat(user.getExtendedKeyUsage()).containsExactly(CLIENT);
    assertThat(user.getSubjectX500Principal().getName()).isEqualTo("CN=ada@example");
    assertThat(user.getSerialNumber()).isNotEqualTo(node.getSerialNumber());
    assertThat(List.of(node, user, read("ca.pem")))
        .map(X509Certificate::getBasicConstraints)
        .containsExactly(-1, -1, 0);
    assertThat(List.of(node, user, read("ca.pem")))
        .map(AuthorityTest::days)
        .containsExactly(825L, 825L, 3650L);
  }

  /** The first release had keytool make its authorities. */
  @Test
  void anAuthorityThatKeytoolMadeGoesOnSigning() throws Exception {
    Path store = folder.resolve("keys.p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(
        List.of(
            "-genkeypair -keyalg EC -groupname secp256r1 -alias a -dname CN=Basalt -storepass secret -ext bc:critical=ca:true,pathlen:0 -keystore"
                .split(" ")));
    command.add(store.toString());
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(store.toFile(), "secret".toCharArray());
    X509Certificate own = (X509Certificate) keys.getCertificate("a");
    Files.writeString(folder.resolve("ca.pem"), KeyFile.toPem(own));
    Files.writeString(
        folder.resolve("ca-key.pem"),
        new KeyFile((PrivateKey) keys.getKey("a", "secret".toCharArray()), List.of(own)).toPem());

    new Authority(folder).addUser("eve");

    assertThat(signed("eve.pem").getExtensionValue("2.5.29.35"))
        .as("the authority's key identifier")
        .endsWith(Arrays.copyOfRange(own.getExtensionValue("2.5.29.14"), 4, 24));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a;b", "a..b", "a.", "-a", "1.2.3", "300.1.1.1", ":::", "é"})
  void refusesWhatIsNoHostBeforeItWritesAnything(String host) {
    assertThatThrownBy(() -> new Authority(folder).create(List.of(host), "ada"))
        .hasMessageContaining("is not a host's name or address");
    assertThat(folder).isEmptyDirectory();
  }

  private X509Certificate signed(String file) throws GeneralSecurityException {
    X509Certificate certificate = read(file);
    PKIXParameters trust = new PKIXParameters(Set.of(new TrustAnchor(read("ca.pem"), null)));
    trust.setRevocationEnabled(false);
    CertPathValidator.getInstance("PKIX")
        .validate(
            CertificateFactory.getInstance("X.509").generateCertPath(List.of(certificate)), trust);
    return certificate;
  }

  private X509Certificate read(String file) {
    return KeyFile.readCertificates(folder.resolve(file)).get(0);
  }

  private static long days(X509Certificate certificate) {
    return Duration.between(
            certificate.getNotBefore().toInstant(), certificate.getNotAfter().toInstant())
        .toDays();
  }
}
