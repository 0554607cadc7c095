package basalt.wire.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** A long part of a reply, off the heap and in many buffers, so that it needs no great array. */
final class ReplyBuffers extends OutputStream {
  static final int PIECE_BYTES = 120 << 10;

  private final ByteBufAllocator pool;
  private List<ByteBuf> buffers = List.of();
  private int size;

  ReplyBuffers(ByteBufAllocator pool) {
    this.pool = pool;
  }

  @Override
  public void write(int oneByte) {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  /** Each call makes one piece. */
  @Override
  public void write(byte[] bytes, int offset, int length) {
    add(pool.directBuffer(length, length).writeBytes(bytes, offset, length));
  }

  /** Takes over a buffer. */
  void add(ByteBuf piece) {
    if (!piece.isReadable()) {
      piece.release();
      return;
    }
    if (buffers.isEmpty()) {
      buffers = new ArrayList<>(2);
    }
    buffers.add(piece);
    size = Math.addExact(size, piece.readableBytes());
  }

  /** Returns a stream that gathers small writes into pieces. Close it to add the last. */
  OutputStream gathering() {
    return new BufferedOutputStream(this, PIECE_BYTES);
  }

  int size() {
    return size;
  }

  /** Gives up its buffers to whoever sends them. */
  List<ByteBuf> takeBuffers() {
    List<ByteBuf> taken = buffers;
    buffers = List.of();
    size = 0;
    return taken;
  }

  /** Returns a copy of each piece in turn. */
  Iterable<byte[]> copies() {
    return () -> buffers.stream().map(ByteBufUtil::getBytes).iterator();
  }

  /** Drops and releases what was written since it had this size. */
  void truncate(int earlierSize) {
    while (size > earlierSize) {
      ByteBuf last = buffers.get(buffers.size() - 1);
      int dropped = Math.min(last.readableBytes(), size - earlierSize);
      size -= dropped;
      if (!last.writerIndex(last.writerIndex() - dropped).isReadable()) {
        buffers.remove(buffers.size() - 1).release();
      }
    }
  }
}
