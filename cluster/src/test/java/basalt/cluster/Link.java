package basalt.cluster;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A TCP link on loopback that can be cut. Bytes then vanish, and no one is told. */
final class Link implements Closeable {
  private final ServerSocket listener = new ServerSocket(0, 64, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile boolean isCut;

  Link(int targetPort) throws IOException {
    threads.submit(
        () -> {
          while (true) {
            Socket near = listener.accept();
            threads.submit(() -> carry(near, targetPort));
          }
        });
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  void cut() {
    isCut = true;
  }

  /** The connections that lost bytes cannot go on, so it ends them. */
  void mend() throws IOException {
    synchronized (this) {
      for (Socket socket : sockets) {
        socket.close();
      }
      isCut = false;
    }
  }

  private boolean carry(Socket near, int targetPort) throws IOException {
    synchronized (this) {
      sockets.add(near);
    }
    try (near;
        Socket far = new Socket(InetAddress.getLoopbackAddress(), targetPort)) {
      threads.submit(() -> pump(far, near));
      return pump(near, far);
    } finally {
      sockets.remove(near);
    }
  }

  private boolean pump(Socket from, Socket to) throws IOException {
    try (to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[16 << 10];
      for (int count = from.getInputStream().read(buffer);
          count >= 0;
          count = from.getInputStream().read(buffer)) {
        if (!isCut) {
          to.getOutputStream().write(buffer, 0, count);
        }
      }
      return true;
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    mend();
    threads.shutdown();
  }
}
