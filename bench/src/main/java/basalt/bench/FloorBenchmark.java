package basalt.bench;

import basalt.bench.peer.Checkout;
import basalt.bench.peer.Launch;
import basalt.bench.peer.Ports;
import basalt.bench.peer.ServerProcess;
import basalt.wire.Sockets;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;

/**
 * What the kernel and Netty cost alone: a server that takes a request, perhaps logs it, and answers
 * with so many ready bytes.
 */
public final class FloorBenchmark {
  /** YCSB's row as HBase's cells. */
  private static final int ROW_BYTES = 1550;

  /** The same in Basalt's log. */
  private static final int LOGGED_ROW_BYTES = 1130;

  private static final int PAGE_ROWS = 1000;
  private static final int BATCH_ROWS = 100;
  private static final int SHORT_SCAN_ROWS = 50;
  private static final int SMALL_BYTES = 128;
  private static final int MEASURED_SECONDS = 2;
  private static final String READY = "Listening";

  /** What a request starts with. */
  private record Sizes(int request, int logged, int reply) {
    static final int BYTES = 3 * Integer.BYTES;
  }

  private final Socket socket;
  private final Meter meter;

  private FloorBenchmark(Socket socket, Meter meter) {
    this.socket = socket;
    this.meter = meter;
  }

  /** Runs the server. It takes a port, and a file to log to. */
  public static void main(String[] arguments) throws InterruptedException, IOException {
    ByteBuf zeros = Unpooled.directBuffer(PAGE_ROWS * ROW_BYTES).writeZero(PAGE_ROWS * ROW_BYTES);
    FileChannel log =
        FileChannel.open(
            Path.of(arguments[1]), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    new ServerBootstrap()
        .group(Sockets.threads("floor", Runtime.getRuntime().availableProcessors(), false))
        .channel(Sockets.serverChannel())
        .childOption(ChannelOption.RCVBUF_ALLOCATOR, Sockets.receiveBuffers())
        .childHandler(
            new ChannelInitializer<>() {
              @Override
              protected void initChannel(Channel channel) {
                channel.pipeline().addLast(new Answering(zeros, log));
              }
            })
        .bind(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0]))
        .sync();
    System.out.println(READY);
  }

  private static final class Answering extends ByteToMessageDecoder {
    private final ByteBuf zeros;
    private final FileChannel log;

    Answering(ByteBuf zeros, FileChannel log) {
      this.zeros = zeros;
      this.log = log;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The client notices a reply that does not come.
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out)
        throws IOException {
      int bytes = 0;
      while (in.readableBytes() >= Sizes.BYTES
          && in.readableBytes() >= in.getInt(in.readerIndex())) {
        Sizes sizes = new Sizes(in.readInt(), in.readInt(), in.readInt());
        in.skipBytes(sizes.request() - Sizes.BYTES);
        if (sizes.logged() > 0) {
          log.write(zeros.nioBuffer(0, sizes.logged()), 0);
          log.force(false);
        }
        bytes += sizes.reply();
      }
      for (; bytes > 0; bytes -= zeros.capacity()) {
        context.writeAndFlush(
            zeros.retainedSlice(0, Math.min(bytes, zeros.capacity())), context.voidPromise());
      }
    }
  }

  /** Returns the microseconds of CPU for an operation of each line that has a floor. */
  static Map<Line, Double> measure(BenchOptions options) throws Exception {
    Ports ports = Ports.free();
    Path file = Running.folder("floor");
    ProcessBuilder command =
        new ProcessBuilder(
            Checkout.jdkTool("java"),
            "-cp",
            System.getProperty("java.class.path"),
            FloorBenchmark.class.getName(),
            "" + ports.rpc(),
            file.toString());
    try (ServerProcess server =
            new ServerProcess(new Launch(command, READY, ports), Path.of(file + ".log"));
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), ports.rpc())) {
      socket.setTcpNoDelay(true);
      return new FloorBenchmark(socket, new Meter(List.of(server), options, Path.of(file + ".jfr")))
          .measureAll();
    }
  }

  private Map<Line, Double> measureAll() throws Exception {
    // Callers who share a connection share the server's wake-ups, which cost more than a get.
    int callers = meter.options().threads;
    double get = cost(callers, 1, reading(1));
    return Map.of(
        Line.LOAD,
        cost(1, 1, writing(BATCH_ROWS)) / BATCH_ROWS,
        Line.C,
        get,
        Line.UNIFORM,
        get,
        Line.PIPELINED,
        cost(1, PipelinedGets.DEPTH, reading(1)),
        Line.SCAN,
        cost(1, 1, reading(PAGE_ROWS)) / PAGE_ROWS,
        Line.E,
        0.95 * cost(callers, 1, reading(SHORT_SCAN_ROWS)) + 0.05 * cost(1, 1, writing(1)));
  }

  private static Sizes reading(int rows) {
    return new Sizes(SMALL_BYTES, 0, rows * ROW_BYTES);
  }

  private static Sizes writing(int rows) {
    return new Sizes(rows * ROW_BYTES, rows * LOGGED_ROW_BYTES, SMALL_BYTES);
  }

  /** Returns the cost of a request, when each of the callers sends so many together. */
  private double cost(int callers, int requests, Sizes sizes) throws Exception {
    ByteBuffer sent = ByteBuffer.allocate(requests * sizes.request());
    for (int i = 0; i < requests; i++) {
      sent.position(i * sizes.request());
      sent.putInt(sizes.request()).putInt(sizes.logged()).putInt(sizes.reply());
    }
    byte[] received = new byte[requests * sizes.reply()];
    DataInputStream in = new DataInputStream(socket.getInputStream());
    Meter.Step exchange =
        () -> {
          synchronized (sent) {
            socket.getOutputStream().write(sent.array());
          }
          // All replies are alike, so a caller takes the next.
          synchronized (received) {
            in.readFully(received);
          }
          return requests;
        };
    Meter.run(callers, Meter.until(MEASURED_SECONDS, exchange));
    return meter.measure(callers, () -> Meter.until(MEASURED_SECONDS, exchange)).cpuMicros();
  }
}
