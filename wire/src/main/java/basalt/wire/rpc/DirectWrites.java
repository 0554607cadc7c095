package basalt.wire.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.unix.IovArray;
import io.netty.channel.unix.Socket;
import io.netty.channel.unix.UnixChannel;
import io.netty.util.concurrent.FastThreadLocal;
import java.io.IOException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes past Netty's pipeline and queue. A socket nearly always takes a reply at once, and then
 * they only cost time.
 */
final class DirectWrites {
  private static final Logger LOG = LoggerFactory.getLogger(DirectWrites.class);

  private static final FastThreadLocal<IovArray> VECTOR =
      new FastThreadLocal<>() {
        @Override
        protected IovArray initialValue() {
          return new IovArray();
        }

        @Override
        protected void onRemoval(IovArray vector) {
          vector.release();
        }
      };

  private DirectWrites() {}

  /**
   * Sends what the socket takes now, if anything, and moves the direct buffers past that. Only on
   * the channel's thread, and while Netty has nothing queued for it.
   */
  static void attempt(Channel channel, List<ByteBuf> buffers) {
    // Any handler besides the connection encrypts or signs.
    if (channel.pipeline().first() != channel.pipeline().last()
        || !channel.isActive()
        || !(channel instanceof UnixChannel unix && unix.fd() instanceof Socket socket)) {
      return;
    }
    try {
      long sent = send(socket, buffers);
      for (int i = 0; sent > 0; i++) {
        int bytes = (int) Math.min(sent, buffers.get(i).readableBytes());
        buffers.get(i).skipBytes(bytes);
        sent -= bytes;
      }
    } catch (IOException e) {
      LOG.debug("A write failed. Netty's own will too, and end the connection.", e);
    }
  }

  private static long send(Socket socket, List<ByteBuf> buffers) throws IOException {
    if (buffers.size() == 1) {
      ByteBuf only = buffers.get(0);
      return socket.sendAddress(only.memoryAddress(), only.readerIndex(), only.writerIndex());
    }
    IovArray vector = VECTOR.get();
    vector.clear();
    for (ByteBuf buffer : buffers) {
      if (!vector.add(buffer, buffer.readerIndex(), buffer.readableBytes())) {
        break;
      }
    }
    return socket.writevAddresses(vector.memoryAddress(0), vector.count());
  }
}
