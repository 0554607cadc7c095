package basalt.server.coordination;

import basalt.wire.Sockets;
import basalt.wire.security.Tls;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;

/**
 * Puts TLS before a server on loopback, for those clients that speak it. ZooKeeper's own TLS is set
 * by system properties, which every other ZooKeeper client in the process would take up too.
 */
final class TlsFront implements AutoCloseable {
  private final EventLoopGroup thread = Sockets.threads("basalt-zookeeper-tls", 1, true);
  private final Channel listener;

  /** The server behind it bounds the connections, and closes those that stay silent. */
  TlsFront(InetSocketAddress address, SSLContext tls, InetSocketAddress behind) throws IOException {
    ChannelFuture bound =
        new ServerBootstrap()
            .group(thread)
            .channel(Sockets.serverChannel())
            .option(ChannelOption.SO_REUSEADDR, true)
            .childOption(ChannelOption.AUTO_READ, false)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel client) {
                    connect(client, tls, behind);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      stopThread();
      throw new IOException(bound.cause().getMessage(), bound.cause());
    }
    listener = bound.channel();
  }

  private static void connect(Channel client, SSLContext tls, InetSocketAddress behind) {
    ChannelFuture connecting =
        new Bootstrap()
            .group(client.eventLoop())
            .channel(Sockets.clientChannel())
            .handler(new Relay(client))
            .connect(behind);
    client.pipeline().addLast(Tls.ifSpoken(tls), new Relay(connecting.channel()));
    connecting.addListener(
        done -> {
          if (done.isSuccess()) {
            client.config().setAutoRead(true);
          } else {
            closeAfterWrites(client);
          }
        });
  }

  private static void closeAfterWrites(Channel channel) {
    channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
  }

  int port() {
    return ((InetSocketAddress) listener.localAddress()).getPort();
  }

  @Override
  public void close() {
    listener.close().awaitUninterruptibly();
    stopThread();
  }

  private void stopThread() {
    thread.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  /** Passes on what one channel reads, no faster than the other takes it. */
  private static final class Relay extends ChannelInboundHandlerAdapter {
    private final Channel other;

    Relay(Channel other) {
      this.other = other;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
      other.writeAndFlush(bytes).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
      other.config().setAutoRead(context.channel().isWritable());
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      other.close().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }
  }
}
