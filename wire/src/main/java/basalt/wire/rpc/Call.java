package basalt.wire.rpc;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.wire.CellBlockReader;
import basalt.wire.CellBlockWriter;
import basalt.wire.Errors;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.CodedInputStream;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.Parser;
import org.apache.hbase.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request. Exactly one of the reply methods or {@link #fail} ends it, on any thread. */
public final class Call {
  private static final Logger LOG = LoggerFactory.getLogger(Call.class);
  private static final int SPILL_BYTES = 120 << 10;

  private final Connection connection;
  private final RPCProtos.RequestHeader header;
  private final byte[] frame;
  private final int messageOffset;
  private final int cellsOffset;
  private @Nullable List<ByteBuf> spilled;

  Call(Connection connection, RPCProtos.RequestHeader header, byte[] frame, int messageOffset) {
    this.connection = connection;
    this.header = header;
    this.frame = frame;
    this.messageOffset = messageOffset;
    this.cellsOffset = frame.length - header.getCellBlockMeta().getLength();
    if (cellsOffset < messageOffset || cellsOffset > frame.length) {
      throw new FatalConnectionException("A call's cell block is larger than the call.");
    }
  }

  public String method() {
    return header.getMethodName();
  }

  public int sizeBytes() {
    return frame.length;
  }

  /** Returns how long the client will wait, or 0 if it did not say. */
  public int timeoutMillis() {
    return header.getTimeout();
  }

  /** Whether the client takes cells in a block after the message, rather than inside it. */
  public boolean usesCellBlocks() {
    return connection.cellFormat().codec() != CellFormat.Codec.NONE;
  }

  /** Whether reading or writing this call's cells takes more than a copy. */
  public boolean convertsCells() {
    return !connection.cellFormat().isPlain();
  }

  public <Q extends Message> Q parse(Parser<Q> parser) {
    try {
      CodedInputStream in =
          UnsafeByteOperations.unsafeWrap(frame, messageOffset, cellsOffset - messageOffset)
              .newCodedInput();
      ByteString message = in.isAtEnd() ? ByteString.EMPTY : Messages.aliasing(in).readBytes();
      return Messages.parse(parser, message);
    } catch (IOException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The %s request is malformed: %s", method(), e.getMessage());
    }
  }

  public CellBlockReader cells() {
    return connection
        .cellFormat()
        .decode(frame, cellsOffset, frame.length, connection.maxRequestBytes());
  }

  /** Returns the error for a method that the service lacks. */
  public BasaltException unsupported() {
    return ErrorCode.UNSUPPORTED.exception(
        "Basalt does not support %s.%s.", connection.serviceName(), Bytes.of(method()).brief());
  }

  /** Runs a step on the executor once the client is reading its replies. A throw fails the call. */
  public void continueOn(Executor executor, Runnable step) {
    try {
      executor.execute(
          () -> {
            if (connection.isBacklogged()) {
              connection.whenDrained(() -> continueOn(executor, step));
            } else {
              run(step);
            }
          });
    } catch (RejectedExecutionException e) {
      fail(ErrorCode.OVERLOADED.exception("The server has too many calls waiting. Try again."));
    }
  }

  /** Runs a brief step on the connection's thread, where replies share one system call. */
  public void continueOnNetworkThread(Runnable step) {
    connection.submit(() -> run(step));
  }

  public void reply(Message message) {
    connection.reply(this, Reply.of(header.getCallId(), message));
  }

  /**
   * Replies with a cell block: what was {@link #spill spilled}, then these. The writer is empty and
   * free for reuse when this returns.
   */
  public void reply(Message message, CellBlockWriter cells) {
    if (spilled != null) {
      List<ByteBuf> block = moveOut(cells);
      spilled = null;
      connection.reply(
          this,
          new Reply(
              header.getCallId(),
              message,
              cells.array(),
              0,
              block.stream().mapToInt(ByteBuf::readableBytes).sum()),
          block);
    } else if (cells.size() > 0 && convertsCells()) {
      byte[] block = connection.cellFormat().encode(cells);
      connection.reply(this, new Reply(header.getCallId(), message, block, block.length, 0));
    } else {
      connection.reply(
          this, new Reply(header.getCallId(), message, cells.array(), cells.size(), 0));
    }
    cells.clear();
  }

  /**
   * May move the cells so far into the reply for good, emptying the writer. A long reply is then
   * built in a buffer small enough to stay in the processor's cache.
   */
  public void spill(CellBlockWriter cells) {
    if (cells.size() >= SPILL_BYTES && usesCellBlocks() && !convertsCells()) {
      moveOut(cells);
    }
  }

  private List<ByteBuf> moveOut(CellBlockWriter cells) {
    List<ByteBuf> block = spilled == null ? new ArrayList<>() : spilled;
    spilled = block;
    block.add(connection.allocate(cells.size()).writeBytes(cells.array(), 0, cells.size()));
    cells.truncate(0);
    return block;
  }

  public void fail(Throwable cause) {
    if (spilled != null) {
      spilled.forEach(ByteBuf::release);
      spilled = null;
    }
    BasaltException failure = BasaltException.from(cause);
    if (failure.code() == ErrorCode.INTERNAL) {
      LOG.error("{}.{} failed", connection.serviceName(), method(), cause);
    }
    connection.reply(this, Reply.failure(header.getCallId(), Errors.toResponse(failure)));
  }

  void run(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      fail(e);
    }
  }
}
