package basalt.wire.rpc;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.wire.CellBlockReader;
import basalt.wire.CellBlockWriter;
import basalt.wire.Errors;
import basalt.wire.Protos;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.Parser;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request. Exactly one of the reply methods or {@link #fail} ends it, on any thread. */
public final class Call {
  private static final Logger LOG = LoggerFactory.getLogger(Call.class);

  private final Connection connection;
  private final CallHeader header;
  private final byte[] frame;
  private final int messageOffset;
  private final int cellsOffset;
  private @Nullable Pieces spilled;

  Call(Connection connection, CallHeader header, byte[] frame, int messageOffset) {
    this.connection = connection;
    this.header = header;
    this.frame = frame;
    this.messageOffset = messageOffset;
    this.cellsOffset = frame.length - header.cellBytes();
    if (cellsOffset < messageOffset || cellsOffset > frame.length) {
      throw new FatalConnectionException("A call's cell block is larger than the call.");
    }
  }

  public String method() {
    return header.method();
  }

  /** Returns the user for whom the caller says that it makes this call, if it is not itself. */
  @Nullable String actingFor() {
    Bytes user = Protos.attribute(header.attributes(), Reception.ACTING_FOR);
    return user == null ? null : user.toText();
  }

  public int sizeBytes() {
    return frame.length;
  }

  /** Returns how long the client will wait, or 0 if it did not say. */
  public int timeoutMillis() {
    return header.timeoutMillis();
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
    return read(fields -> Messages.parse(parser, fields.rest()));
  }

  /** Reads a message field by field. */
  public interface Reader<Q> {
    Q read(Fields message) throws IOException;
  }

  public <Q> Q read(Reader<Q> reader) {
    try {
      return reader.read(Fields.ofDelimited(frame, messageOffset, cellsOffset));
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  private BasaltException malformed(IOException cause) {
    return ErrorCode.INVALID_ARGUMENT.exception(
        "The %s request is malformed: %s", method(), cause.getMessage());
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
    if (message.getSerializedSize() < Pieces.PIECE_BYTES) {
      connection.reply(this, Reply.of(header.callId(), message));
    } else {
      Pieces body = encode(message::writeDelimitedTo);
      connection.reply(this, Reply.headerOf(header.callId(), body.size()), body.buffers());
    }
  }

  /**
   * Replies with a cell block: what was {@link #spill spilled}, then these. The writer is empty and
   * free for reuse when this returns.
   */
  public void reply(Message message, CellBlockWriter cells) {
    if (spilled == null && cells.size() == 0) {
      reply(message);
    } else {
      reply(new FieldWriter(message), cells);
    }
  }

  /** The same, for a message that is small beside its cells. */
  public void reply(FieldWriter message, CellBlockWriter cells) {
    if (spilled == null && (cells.size() == 0 || !convertsCells())) {
      connection.reply(this, new Reply(header.callId(), message, cells.array(), cells.size(), 0));
    } else {
      Pieces block = convertsCells() ? convert(moveOut(cells)) : moveOut(cells);
      spilled = null;
      connection.reply(
          this,
          new Reply(header.callId(), message, cells.array(), 0, block.size()),
          block.buffers());
    }
    cells.clear();
  }

  /**
   * May move the cells so far off the heap, emptying the writer. A long reply is then built in a
   * buffer small enough to stay in the processor's cache, and a wide row needs no great array: a
   * small heap may have the room, but not in one piece.
   */
  public void spill(CellBlockWriter cells) {
    if (cells.size() >= Pieces.PIECE_BYTES) {
      moveOut(cells);
    }
  }

  /** Returns the size of the reply's cells: those spilled, then these. */
  public int cellBytes(CellBlockWriter cells) {
    return spilled == null ? cells.size() : spilled.size() + cells.size();
  }

  /** Drops the cells that were added since {@link #cellBytes} had this value. */
  public void dropCells(CellBlockWriter cells, int earlierBytes) {
    if (spilled == null) {
      cells.truncate(earlierBytes);
    } else {
      spilled.truncate(earlierBytes);
      cells.truncate(earlierBytes - spilled.size());
    }
  }

  /** Takes all cells back out of the reply, in order. */
  public void takeCells(CellBlockWriter cells, Consumer<Cell> taker) {
    if (spilled != null) {
      for (byte[] piece : spilled.copies()) {
        new CellBlockReader(piece, 0, piece.length).toList().forEach(taker);
      }
      releaseSpilled();
    }
    cells.reader(0).toList().forEach(taker);
    cells.clear();
  }

  private Pieces moveOut(CellBlockWriter cells) {
    Pieces block = spilled == null ? new Pieces(connection) : spilled;
    spilled = block;
    if (cells.size() > 0) {
      block.write(cells.array(), 0, cells.size());
      cells.truncate(0);
    }
    return block;
  }

  private Pieces convert(Pieces plain) {
    Pieces converted = encode(out -> connection.cellFormat().encode(plain.copies(), out));
    releaseSpilled();
    return converted;
  }

  private interface Encoding {
    void writeTo(OutputStream out) throws IOException;
  }

  private Pieces encode(Encoding encoding) {
    Pieces pieces = new Pieces(connection);
    try (OutputStream out = pieces.gathering()) {
      encoding.writeTo(out);
    } catch (IOException | RuntimeException | Error e) {
      pieces.truncate(0);
      throw BasaltException.from(e);
    }
    return pieces;
  }

  private void releaseSpilled() {
    if (spilled != null) {
      spilled.truncate(0);
      spilled = null;
    }
  }

  public void fail(Throwable cause) {
    releaseSpilled();
    BasaltException failure = BasaltException.from(cause);
    if (failure.code() == ErrorCode.INTERNAL) {
      LOG.error("{}.{} failed", connection.serviceName(), method(), cause);
    }
    connection.reply(this, Reply.failure(header.callId(), Errors.toResponse(failure)));
  }

  void run(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      fail(e);
    }
  }
}
