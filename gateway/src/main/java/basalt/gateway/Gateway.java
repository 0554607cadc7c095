package basalt.gateway;

import static java.util.Objects.requireNonNull;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens on the HTTP port. What it serves is loaded when it is first asked for. */
public final class Gateway implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);
  private static final int MAX_CONNECTIONS = 1000;
  private static final int MAX_BODY_BYTES = 64 << 10;

  private final EventLoopGroup network =
      new NioEventLoopGroup(0, new DefaultThreadFactory("basalt-http", true));

  /** A connection has one request running at most, and so that many threads. */
  private final ExecutorService workers =
      Executors.newCachedThreadPool(new DefaultThreadFactory("basalt-http-work", true));

  private final AtomicInteger connections = new AtomicInteger();
  private final Channel listener;
  private volatile @Nullable Engines engines;

  private Gateway(InetSocketAddress address) throws IOException {
    ChannelFuture bound =
        new ServerBootstrap()
            .group(network)
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.AUTO_READ, false)
            .option(ChannelOption.SO_REUSEADDR, true)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    accept(channel);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      stopNetwork();
      throw new IOException(
          "Cannot listen for HTTP on %s:%d: %s. Choose another port with --http-port."
              .formatted(address.getHostString(), address.getPort(), bound.cause().getMessage()),
          bound.cause());
    }
    listener = bound.channel();
  }

  /** Takes the port. Clients wait in its queue until {@link #serve}. */
  public static Gateway bind(InetSocketAddress address) throws IOException {
    return new Gateway(address);
  }

  public int port() {
    return ((InetSocketAddress) listener.localAddress()).getPort();
  }

  /** Starts to answer those whom the doorkeeper admits. */
  public void serve(Doorkeeper doorkeeper, boolean isClusterNode) {
    Doorkeeper.Credentials none =
        new Doorkeeper.Credentials(
            Optional.empty(), List.of(), (InetSocketAddress) listener.localAddress());
    engines = new Engines(() -> doorkeeper.admit(none).orElseThrow(), isClusterNode);
    listener.config().setAutoRead(true);
  }

  private void accept(Channel channel) {
    channel.closeFuture().addListener(closed -> connections.decrementAndGet());
    if (connections.incrementAndGet() > MAX_CONNECTIONS) {
      LOG.warn(
          "Refused {}: there are {} HTTP connections already",
          channel.remoteAddress(),
          MAX_CONNECTIONS);
      channel.close().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
      return;
    }
    channel
        .pipeline()
        .addLast(
            new HttpServerCodec(),
            new HttpObjectAggregator(MAX_BODY_BYTES),
            new Requests(requireNonNull(engines), workers));
  }

  /** Closes the port and all connections, and cancels their statements. */
  @Override
  public void close() {
    listener.close().awaitUninterruptibly();
    stopNetwork();
    workers.shutdown();
    Optional.ofNullable(engines).ifPresent(Engines::close);
  }

  private void stopNetwork() {
    network.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }
}
