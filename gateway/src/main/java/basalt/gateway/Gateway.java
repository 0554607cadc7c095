package basalt.gateway;

import static java.util.Objects.requireNonNull;

import basalt.api.admin.RunningQueries;
import basalt.gateway.http.Addresses;
import basalt.gateway.http.Services;
import basalt.gateway.http.SignIns;
import basalt.gateway.rows.CallMemory;
import basalt.gateway.rows.RegionKeys;
import basalt.gateway.rows.Scanners;
import basalt.gateway.thin.ThinConnections;
import basalt.gateway.thrift.ThriftOptions;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import basalt.runtime.UnsentReplies;
import basalt.sql.protocol.KnownConnections;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Listens on the HTTP and Thrift ports. What they serve is loaded when it is first asked for. */
public final class Gateway implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(250);

  /** A pool leaves a connection idle for longer than a program does a scanner. */
  private static final int THIN_IDLE_FACTOR = 5;

  /**
   * The node that the gateway is part of.
   *
   * @param names the host names by which it may be called
   * @param rpc the address of its RPC port
   * @param zooKeeper the quorum that HBase's clients are given
   * @param queries gives its list of running queries, which is a new one once it has rejoined
   */
  public record Host(
      boolean isInCluster,
      BooleanSupplier isReady,
      List<String> names,
      ThriftOptions thrift,
      String rpc,
      String zooKeeper,
      Supplier<RunningQueries> queries) {}

  private final EventLoopGroup network =
      new NioEventLoopGroup(0, new DefaultThreadFactory("basalt-http", true));

  /** A connection has one call running at most, and so that many threads. */
  private final Lane workers;

  private final Lane ticks;
  private final NodeRuntime runtime;

  private final GatewayLimits limits;
  private final CallMemory callMemory;
  private final Scanners scanners;
  private final RegionKeys regionKeys;
  private final ThinConnections thinConnections;
  private final ConnectionLimit connections;
  private final Channel listener;
  private final ThriftPort thrift;
  private volatile @Nullable SqlEngines engines;
  private volatile @Nullable PortContext front;

  private Gateway(
      InetAddress address, int httpPort, int thriftPort, GatewayLimits limits, NodeRuntime runtime)
      throws IOException {
    this.limits = limits;
    this.runtime = runtime;
    workers = runtime.scheduler().growingLane("gateway", Integer.MAX_VALUE);
    ticks = runtime.scheduler().lane("gateway-tick", 1);
    callMemory = new CallMemory(runtime.memory().forCallers(limits.memoryBytes()));
    scanners = new Scanners(runtime, callMemory, limits.maxScanners(), limits.scannerIdleTime());
    regionKeys = new RegionKeys(runtime.clock());
    thinConnections =
        new ThinConnections(
            runtime.clock(),
            callMemory,
            limits.maxConnections(),
            limits.scannerIdleTime().multipliedBy(THIN_IDLE_FACTOR));
    connections = new ConnectionLimit("HTTP", limits.maxConnections());
    try {
      listener = listen(new InetSocketAddress(address, httpPort));
      thrift = new ThriftPort(new InetSocketAddress(address, thriftPort), runtime.clock());
    } catch (IOException e) {
      stopNetwork();
      throw e;
    }
  }

  /** Takes the ports. Clients wait in their queues until {@link #serve}. */
  public static Gateway bind(
      InetAddress address, int httpPort, int thriftPort, GatewayLimits limits, NodeRuntime runtime)
      throws IOException {
    return new Gateway(address, httpPort, thriftPort, limits, runtime);
  }

  private Channel listen(InetSocketAddress address) throws IOException {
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
      throw cannotListen("HTTP", address, bound.cause());
    }
    return bound.channel();
  }

  static IOException cannotListen(String protocol, InetSocketAddress address, Throwable cause) {
    return new IOException(
        "Cannot listen for %s on %s:%d: %s. Choose another port with --%s-port."
            .formatted(
                protocol,
                address.getHostString(),
                address.getPort(),
                cause.getMessage(),
                protocol.toLowerCase(Locale.ROOT)),
        cause);
  }

  /** Returns the HTTP port. */
  public int port() {
    return ((InetSocketAddress) listener.localAddress()).getPort();
  }

  public int thriftPort() {
    return thrift.port();
  }

  /** Returns the console's address, once it is served. */
  public String url(String host) {
    return (requireNonNull(front).tls().isPresent() ? "https://" : "http://") + host + ":" + port();
  }

  /** Starts to answer those whom the doorkeeper admits. */
  public void serve(CallerLogin callerLogin, Host host) {
    SqlEngines sql = new SqlEngines(host.isInCluster(), runtime, host.queries());
    PortContext shared =
        new PortContext(
            callerLogin,
            callerLogin.tls(),
            SiteCheck.of(host.names()),
            new Services(
                scanners,
                thinConnections,
                sql::of,
                host.isReady(),
                new SignIns(runtime.clock()),
                regionKeys,
                new Addresses(host.rpc(), host.zooKeeper(), thriftPort())),
            callMemory,
            new UnsentReplies(limits.memoryBytes()),
            new KnownConnections(runtime.random()),
            limits,
            host.thrift(),
            workers);
    engines = sql;
    front = shared;
    listener.config().setAutoRead(true);
    workers.execute(() -> thrift.acceptAll(shared));
    ticks.every(TICK, this::tick);
  }

  private void tick() {
    scanners.expire();
    regionKeys.expire();
    thinConnections.expire(workers);
    thrift.closeStalled(limits.patience());
  }

  private void accept(Channel channel) {
    if (connections.take()) {
      channel.closeFuture().addListener(closed -> connections.leave());
      HttpRequests.serve(channel, requireNonNull(front));
    } else {
      channel.close().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }
  }

  /** Closes the ports and all connections, and cancels their statements. */
  @Override
  public void close() {
    listener.close().awaitUninterruptibly();
    thrift.close();
    stopNetwork();
    ticks.close();
    thinConnections.close();
    workers.close();
    scanners.close();
    Optional.ofNullable(engines).ifPresent(SqlEngines::close);
  }

  private void stopNetwork() {
    network.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }
}
