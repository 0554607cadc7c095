package basalt.wire.rpc;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.wire.CellBlockReader;
import basalt.wire.CellBlockWriter;
import basalt.wire.Errors;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.CodedInputStream;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.Parser;
import org.apache.hbase.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request. Exactly one of the reply methods or {@link #fail} ends it, on any thread. */
public final class Call {
  private static final Logger LOG = LoggerFactory.getLogger(Call.class);

  private final Connection connection;
  private final RPCProtos.RequestHeader header;
  private final byte[] frame;
  private final int messageOffset;
  private final int cellsOffset;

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
    connection.reply(this, new Reply(header.getCallId(), message, Bytes.EMPTY.array(), 0));
  }

  /** Replies with a cell block. The writer is free for reuse when this returns. */
  public void reply(Message message, CellBlockWriter cells) {
    if (cells.size() > 0 && convertsCells()) {
      byte[] block = connection.cellFormat().encode(cells);
      connection.reply(this, new Reply(header.getCallId(), message, block, block.length));
    } else {
      connection.reply(this, new Reply(header.getCallId(), message, cells.array(), cells.size()));
    }
  }

  public void fail(Throwable cause) {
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
