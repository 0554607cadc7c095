package basalt.server.security;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.storage.io.LocalDisk;
import basalt.wire.security.KeyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.wildfly.security.x500.GeneralName;

/** A small certificate authority in a private folder. */
public record Authority(Path folder) {
  public static final String SERVER_SETTINGS = "server.properties";

  private static final String TRUST = "ca.pem";
  private static final String OWN_KEY = "ca-key.pem";
  private static final String NODE_KEY = "node.pem";
  private static final String NODE_NAME = "basalt-node";
  private static final Pattern USER =
      Pattern.compile(
          "(?!(ca|ca-key|node|server|basalt-node)$)\\w[\\w.@-]{0,63}", Pattern.CASE_INSENSITIVE);

  public boolean exists() {
    return Files.exists(folder.resolve(OWN_KEY));
  }

  /** Makes the authority, one key for all nodes, the first admin's, and the nodes' settings. */
  public void create(List<String> hosts, String admin) throws IOException {
    checkUser(admin);
    List<GeneralName> names = alternativeNames(hosts);
    Files.createDirectories(folder, LocalDisk.privately(folder, "rwx------"));
    KeyFile own = Certificates.forAuthority("Basalt authority");
    try {
      PrivateFiles.create(folder.resolve(TRUST), KeyFile.toPem(own.chain().get(0)));
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
    save(OWN_KEY, own);
    save(NODE_KEY, Certificates.forNodes(own, NODE_NAME, names));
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
    save(fresh, Certificates.forNodes(ownKey(), NODE_NAME, alternativeNames(hosts)));
    Files.move(folder.resolve(fresh), folder.resolve(NODE_KEY), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Makes a user's key, with which no server can be run, and returns the user's login file. */
  public Path addUser(String user) throws IOException {
    checkUser(user);
    if (Files.exists(folder.resolve(user + ".pem"))) {
      throw ErrorCode.INVALID_ARGUMENT.exception("%s has a key for %s already.", folder, user);
    }
    save(user + ".pem", Certificates.forUser(ownKey(), user));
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

  private static List<GeneralName> alternativeNames(List<String> hosts) {
    return Stream.concat(hosts.stream(), Stream.of("localhost", "127.0.0.1", "::1"))
        .distinct()
        .map(Certificates::hostOf)
        .toList();
  }

  private KeyFile ownKey() {
    return KeyFile.read(folder.resolve(OWN_KEY));
  }

  private void save(String name, KeyFile key) throws IOException {
    try {
      PrivateFiles.create(folder.resolve(name), key.toPem());
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }
}
