package basalt.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.Bytes;
import basalt.sql.protocol.SqlCall;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlError;
import basalt.sql.value.Unpacker;
import basalt.wire.security.Login;
import basalt.wire.security.Tls;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.sql.DriverManager;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** A connection to a server's HTTP port, which one request has turned into a stream of messages. */
final class SocketLink implements Link {
  static final int DEFAULT_PORT = 16010;
  private static final int DEFAULT_CONNECT_SECONDS = 15;
  private static final int MAX_HEAD_BYTES = 8192;

  private final Socket plain = new Socket();
  private final Socket socket;
  private final DataInputStream in;
  private final DataOutputStream out;
  private final Opener reopener;

  SocketLink(URI server, Login login) throws IOException {
    reopener = () -> new SocketLink(server, login);
    InetSocketAddress address =
        new InetSocketAddress(
            server.getHost(), server.getPort() < 0 ? DEFAULT_PORT : server.getPort());
    String name = server.getHost() + ":" + address.getPort();
    int millis = connectMillis();
    try {
      plain.connect(address, millis);
      plain.setSoTimeout(millis);
      plain.setTcpNoDelay(true);
      plain.setKeepAlive(true);
      socket = login.tls().isPresent() ? secure(login.tls().get(), server.getHost()) : plain;
      in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
      out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
      upgrade(name, login);
    } catch (IOException e) {
      plain.close();
      throw new IOException(
          "Cannot connect to %s, which should be a server's HTTP port%s: %s"
              .formatted(name, login.tls().isPresent() ? " with TLS" : " without TLS", e),
          e);
    }
  }

  static int connectMillis() {
    return 1000
        * (DriverManager.getLoginTimeout() > 0
            ? DriverManager.getLoginTimeout()
            : DEFAULT_CONNECT_SECONDS);
  }

  @Override
  public Optional<Opener> reopener() {
    return Optional.of(reopener);
  }

  private Socket secure(SSLContext tls, String host) throws IOException {
    SSLSocket secured =
        (SSLSocket) tls.getSocketFactory().createSocket(plain, host, plain.getPort(), true);
    secured.setSSLParameters(Tls.checkingHost(secured.getSSLParameters()));
    return secured;
  }

  private void upgrade(String host, Login login) throws IOException {
    out.write(
        "GET %s HTTP/1.1\r\nHost: %s\r\nConnection: Upgrade\r\nUpgrade: %s\r\n%s\r\n"
            .formatted(
                SqlCall.PATH,
                host,
                SqlCall.PROTOCOL,
                login.authorization().map(secret -> "Authorization: " + secret + "\r\n").orElse(""))
            .getBytes(UTF_8));
    out.flush();
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0 && head.length() < MAX_HEAD_BYTES) {
      head.append((char) in.readUnsignedByte());
    }
    if (head.toString().startsWith("HTTP/1.1 401 ")) {
      plain.close();
      throw SqlError.LOGIN.exception(
          "%s refused the login. Check the properties user and password, token or key.", host);
    }
    if (!head.toString().startsWith("HTTP/1.1 101 ")) {
      throw new IOException(
          "it answered " + Bytes.of(head.toString().lines().findFirst().orElse("")).brief());
    }
  }

  @Override
  public void send(Packer request) throws IOException {
    out.writeInt(request.size());
    out.write(request.array(), 0, request.size());
    out.flush();
  }

  @Override
  public Unpacker receive(int timeoutMillis) throws IOException {
    socket.setSoTimeout(timeoutMillis);
    int length = in.readInt();
    if (length < 0 || length > SqlCall.MAX_REPLY_BYTES) {
      throw new IOException("A reply is malformed.");
    }
    byte[] reply = new byte[length];
    in.readFully(reply);
    return new Unpacker(reply);
  }

  @Override
  public void close() throws IOException {
    // Closing TLS would wait for a write that is stuck.
    plain.close();
  }
}
