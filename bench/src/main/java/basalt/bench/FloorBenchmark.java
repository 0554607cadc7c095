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
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.DataInputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * What the kernel and Netty cost alone: a server that answers each request with so many ready
 * bytes.
 */
public final class FloorBenchmark {
  /** YCSB's row as HBase's cells. */
  private static final int ROW_BYTES = 1550;

  private static final int PAGE_ROWS = 1000;
  private static final int REQUEST_BYTES = 128;
  private static final String READY = "Listening";

  private FloorBenchmark() {}

  /** Runs the server on a port. A request starts with the size of its reply. */
  public static void main(String[] arguments) throws InterruptedException {
    ByteBuf zeros = Unpooled.directBuffer(PAGE_ROWS * ROW_BYTES).writeZero(PAGE_ROWS * ROW_BYTES);
    new ServerBootstrap()
        .group(Sockets.threads("floor", Runtime.getRuntime().availableProcessors(), false))
        .channel(Sockets.serverChannel())
        .childHandler(
            new ChannelInitializer<>() {
              @Override
              protected void initChannel(Channel channel) {
                channel.pipeline().addLast(new Answering(zeros));
              }
            })
        .bind(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0]))
        .sync();
    System.out.println(READY);
  }

  private static final class Answering extends ByteToMessageDecoder {
    private final ByteBuf zeros;

    Answering(ByteBuf zeros) {
      this.zeros = zeros;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The client notices a reply that does not come.
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
      int bytes = 0;
      while (in.readableBytes() >= REQUEST_BYTES) {
        bytes += in.readSlice(REQUEST_BYTES).getInt(0);
      }
      context.writeAndFlush(zeros.retainedSlice(0, bytes), context.voidPromise());
    }
  }

  static void run(Options options) throws Exception {
    Ports ports = Ports.free();
    Path log = Files.createDirectories(Checkout.file("bench/target/run")).resolve("floor.log");
    ProcessBuilder command =
        new ProcessBuilder(
            Checkout.jdkTool("java"),
            "-cp",
            System.getProperty("java.class.path"),
            FloorBenchmark.class.getName(),
            "" + ports.rpc());
    try (ServerProcess server = new ServerProcess(new Launch(command, READY, ports), log);
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), ports.rpc())) {
      socket.setTcpNoDelay(true);
      Meter meter = new Meter(List.of(server), options, Path.of(log + ".jfr"));
      print("a get by itself", exchange(socket, meter, 1, 1, 1));
      print(Line.PIPELINED.title, exchange(socket, meter, 32, 1, 32));
      print("a scan of 50 rows", exchange(socket, meter, 1, 50, 1));
      print(Line.SCAN.title, exchange(socket, meter, 1, PAGE_ROWS, PAGE_ROWS));
    }
  }

  private static Sample exchange(
      Socket socket, Meter meter, int requests, int rowsEach, int operations) throws Exception {
    ByteBuffer sent = ByteBuffer.allocate(requests * REQUEST_BYTES);
    IntStream.range(0, requests).forEach(i -> sent.putInt(i * REQUEST_BYTES, rowsEach * ROW_BYTES));
    byte[] received = new byte[requests * rowsEach * ROW_BYTES];
    DataInputStream in = new DataInputStream(socket.getInputStream());
    return meter.warmUpAndMeasure(
        1,
        () -> {
          socket.getOutputStream().write(sent.array());
          in.readFully(received);
          return operations;
        });
  }

  private static void print(String work, Sample sample) {
    System.out.printf(Locale.ROOT, "%-32s %s%n", work, sample);
  }
}
