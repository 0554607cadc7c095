package basalt.wire;

import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Netty's cheapest transport on this system: epoll on Linux, the JDK's elsewhere. */
public final class Sockets {
  private static final ThreadLocal<EventLoop> SERVING = new ThreadLocal<>();

  private Sockets() {}

  /** Returns threads for a server's connections, which {@link #servingThread} knows. */
  public static EventLoopGroup servingThreads(String name, int count) {
    EventLoopGroup group = threads(name, count, false);
    group.forEach(thread -> thread.execute(() -> SERVING.set((EventLoop) thread)));
    return group;
  }

  /** Returns the calling thread, if it is one of a server's. */
  public static @Nullable EventLoop servingThread() {
    return SERVING.get();
  }

  public static EventLoopGroup threads(String name, int count, boolean daemon) {
    ThreadFactory factory = new DefaultThreadFactory(name, daemon);
    return Epoll.isAvailable()
        ? new EpollEventLoopGroup(count, factory)
        : new NioEventLoopGroup(count, factory);
  }

  public static Class<? extends ServerChannel> serverChannel() {
    return Epoll.isAvailable() ? EpollServerSocketChannel.class : NioServerSocketChannel.class;
  }

  public static Class<? extends Channel> clientChannel() {
    return Epoll.isAvailable() ? EpollSocketChannel.class : NioSocketChannel.class;
  }

  /** Large enough that one read usually empties the socket. */
  public static RecvByteBufAllocator receiveBuffers() {
    return new AdaptiveRecvByteBufAllocator(16 << 10, 16 << 10, 256 << 10);
  }
}
