package basalt.acceptance.dist;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Passes the connections to one loopback port on to another, as a container's runtime does. */
final class Forwarder implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();

  Forwarder() throws IOException {}

  int port() {
    return listener.getLocalPort();
  }

  void start(int target) {
    threads.submit(
        () -> {
          while (true) {
            Socket near = listener.accept();
            Socket far = new Socket(InetAddress.getLoopbackAddress(), target);
            threads.submit(() -> copy(near, far));
            threads.submit(() -> copy(far, near));
          }
        });
  }

  private static long copy(Socket from, Socket to) throws IOException {
    try (from;
        to) {
      return from.getInputStream().transferTo(to.getOutputStream());
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdown();
  }
}
