package basalt.client;

import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.wire.client.Transport;
import basalt.wire.remote.RemoteTransport;
import basalt.wire.security.Login;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;

/** The way in: a database across the network, or one in this process. Both behave alike. */
public final class Basalt {
  /** What the server's jar provides, so that {@link #open} can work. */
  public interface Embedder {
    Transport open(Path folder);
  }

  private Basalt() {}

  /**
   * Connects to a server or cluster, and fails at once if none of the addresses answers.
   *
   * @param addresses {@code host:port} of the RPC port (16020 by default) of one or more nodes
   */
  public static Database connect(String... addresses) {
    return connect(Login.NONE, addresses);
  }

  /** Connects to a server or cluster that uses TLS, and fails at once if it refuses the login. */
  public static Database connect(Login login, String... addresses) {
    return over(RemoteTransport.connect(List.of(addresses), login));
  }

  /**
   * Opens or creates a database in a folder, in this process and with no network. It is the same
   * folder that a server uses, though only one may have it open. Needs {@code basalt-server}.
   */
  public static Database open(Path folder) {
    return over(
        ServiceLoader.load(Embedder.class, Basalt.class.getClassLoader())
            .findFirst()
            .orElseThrow(
                () ->
                    ErrorCode.UNSUPPORTED.exception(
                        "Opening a folder needs basalt-server on the class path."))
            .open(folder));
  }

  /** Returns a database that owns the transport. */
  public static Database over(Transport transport) {
    return new RoutedDatabase(transport);
  }
}
