package basalt.server.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.access.Secrets;
import basalt.storage.io.LocalDisk;
import basalt.wire.security.KeyFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A small certificate authority in a private folder. The JDK has no API that signs a certificate,
 * so it runs the JDK's {@code keytool}.
 */
public record Authority(Path folder) {
  public static final String SERVER_SETTINGS = "server.properties";

  private static final String TRUST = "ca.pem";
  private static final String OWN_KEY = "ca-key.pem";
  private static final String NODE_KEY = "node.pem";
  private static final String NODE_NAME = "basalt-node";
  private static final String SIGNER = "signer";
  private static final String SUBJECT = "subject";
  private static final int AUTHORITY_DAYS = 3650;
  private static final int CERTIFICATE_DAYS = 825;
  private static final Pattern HOST =
      Pattern.compile("[A-Za-z0-9][A-Za-z0-9.-]{0,252}|[0-9A-Fa-f:]{2,45}");
  private static final Pattern ADDRESS = Pattern.compile("[0-9.]+|.*:.*");
  private static final Pattern USER =
      Pattern.compile(
          "(?!(ca|ca-key|node|server|basalt-node)$)\\w[\\w.@-]{0,63}", Pattern.CASE_INSENSITIVE);

  public boolean exists() {
    return Files.exists(folder.resolve(OWN_KEY));
  }

  /** Makes the authority, one key for all nodes, the first admin's, and the nodes' settings. */
  public void create(List<String> hosts, String admin) throws IOException {
    checkUser(admin);
    String names = alternativeNames(hosts);
    Files.createDirectories(folder, LocalDisk.privately(folder, "rwx------"));
    KeyFile own =
        generate(
            Optional.empty(),
            "Basalt authority",
            AUTHORITY_DAYS,
            "bc:critical=ca:true,pathlen:0",
            "ku:critical=keyCertSign,cRLSign");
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
            "eku=clientAuth",
            "ku:critical=digitalSignature"));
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

  private static String alternativeNames(List<String> hosts) {
    return Stream.concat(hosts.stream(), Stream.of("localhost", "127.0.0.1", "::1"))
        .distinct()
        .map(
            host -> {
              if (!HOST.matcher(host).matches()) {
                throw ErrorCode.INVALID_ARGUMENT.exception(
                    "'%s' is not a host's name or address.", Bytes.of(host).brief());
              }
              return (ADDRESS.matcher(host).matches() ? "ip:" : "dns:") + host;
            })
        .collect(Collectors.joining(","));
  }

  private KeyFile certifyNodes(KeyFile own, String names) throws IOException {
    return generate(
        Optional.of(own),
        NODE_NAME,
        CERTIFICATE_DAYS,
        "eku=serverAuth,clientAuth",
        "ku:critical=digitalSignature",
        "san=" + names);
  }

  private void save(String name, KeyFile key) throws IOException {
    try {
      PrivateFiles.create(folder.resolve(name), key.toPem());
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  private KeyFile generate(Optional<KeyFile> signer, String name, int days, String... extensions)
      throws IOException {
    Path file = Files.createTempFile(folder, "keys", ".tmp");
    String password = Secrets.newToken();
    try {
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      List<String> command =
          new ArrayList<>(
              List.of(
                  Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                  "-J-XX:TieredStopAtLevel=1",
                  "-genkeypair",
                  "-keyalg",
                  "EC",
                  "-groupname",
                  "secp256r1",
                  "-alias",
                  SUBJECT,
                  "-dname",
                  "CN=" + name,
                  "-startdate",
                  "-1d",
                  "-validity",
                  Integer.toString(days),
                  "-keystore",
                  file.toString(),
                  "-storetype",
                  "JKS",
                  "-storepass:env",
                  "PASSWORD",
                  "-keypass:env",
                  "PASSWORD"));
      if (signer.isPresent()) {
        store.setKeyEntry(
            SIGNER,
            signer.get().key(),
            password.toCharArray(),
            signer.get().chain().toArray(X509Certificate[]::new));
        command.addAll(List.of("-signer", SIGNER));
      }
      Stream.of(extensions).forEach(extension -> command.addAll(List.of("-ext", extension)));
      try (OutputStream out = Files.newOutputStream(file)) {
        store.store(out, password.toCharArray());
      }
      run(command, password);
      store = KeyStore.getInstance(file.toFile(), password.toCharArray());
      return new KeyFile(
          (PrivateKey) store.getKey(SUBJECT, password.toCharArray()),
          List.of((X509Certificate) store.getCertificate(SUBJECT)));
    } catch (GeneralSecurityException e) {
      throw new IOException("Cannot make a certificate: " + e.getMessage(), e);
    } finally {
      Files.delete(file);
    }
  }

  private static void run(List<String> command, String password) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("PASSWORD", password);
    Process keytool = builder.start();
    keytool.getOutputStream().close();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    if (keytool.onExit().join().exitValue() != 0) {
      throw new IOException("Cannot make a certificate. " + output.strip());
    }
  }
}
