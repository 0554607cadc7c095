package basalt.jdbc;

import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import basalt.wire.security.Login;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;

/** The way to a session. One thread may send a cancellation while another waits for a reply. */
interface Link extends Closeable {
  void send(Packer request) throws IOException;

  /** Waits for the reply, for so long or with 0 for ever. */
  Unpacker receive(int timeoutMillis) throws IOException;

  /** Returns what opens another link to the same server, if this one can lose a reply. */
  default Optional<Opener> reopener() {
    return Optional.empty();
  }

  /** Connects. */
  interface Opener {
    Link open() throws IOException;
  }

  /** Opens what a URL names, unless the properties hold an opener under the key of its class. */
  static Link open(String url, Properties info) throws IOException {
    if (info.get(Opener.class) instanceof Opener given) {
      return given.open();
    }
    Optional<PhoenixUrl> phoenix = PhoenixUrl.parse(url);
    if (phoenix.isPresent()) {
      return phoenix.get().open(info);
    }
    String place = url.substring(Driver.PREFIX.length());
    try {
      if (place.startsWith("file:") && !place.equals("file:")) {
        return LocalLink.open(Path.of(place.substring("file:".length())));
      }
      URI address = new URI(place);
      if (address.getHost() != null
          && address.getScheme() == null
          && address.getRawUserInfo() == null
          && address.getRawQuery() == null
          && address.getRawPath().length() <= 1) {
        return new SocketLink(address, Login.of(info));
      }
    } catch (URISyntaxException | IllegalArgumentException e) {
      throw new IOException("The URL is malformed.", e);
    }
    throw new IOException("A URL is jdbc:basalt://HOST:HTTP_PORT or jdbc:basalt:file:DIR.");
  }
}
