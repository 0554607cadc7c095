package basalt.wire.rpc;

import basalt.api.Bytes;
import io.netty.buffer.ByteBuf;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.jspecify.annotations.Nullable;

/** One reply frame: its length, a delimited header, a delimited message, then any cell block. */
final class Reply {
  private static final int USUAL_HEADER_BYTES = 16;

  private final FieldWriter messages;
  private final byte[] cells;
  private final int cellBytes;
  private final int frameBytes;

  /**
   * Encodes a success.
   *
   * @param laterBytes how much of the cell block is not in {@code cells}, and will be sent after
   */
  Reply(int callId, FieldWriter message, byte[] cells, int cellBytes, int laterBytes) {
    this(header(callId, cellBytes + laterBytes), message, cells, cellBytes, laterBytes);
  }

  private Reply(
      FieldWriter header,
      @Nullable FieldWriter message,
      byte[] cells,
      int cellBytes,
      int laterBytes) {
    messages =
        new FieldWriter(header.size() + (message == null ? 0 : message.size())).delimited(header);
    if (message != null) {
      messages.delimited(message);
    }
    this.cells = cells;
    this.cellBytes = cellBytes;
    this.frameBytes = messages.size() + cellBytes + laterBytes;
  }

  static Reply of(int callId, Message message) {
    return new Reply(callId, new FieldWriter(message), Bytes.EMPTY.array(), 0, 0);
  }

  /** Encodes a success with no cells, whose delimited message will be sent after. */
  static Reply headerOf(int callId, int messageBytes) {
    return new Reply(header(callId, 0), null, Bytes.EMPTY.array(), 0, messageBytes);
  }

  static Reply failure(int callId, RPCProtos.ExceptionResponse exception) {
    FieldWriter header =
        header(callId, 0)
            .message(RPCProtos.ResponseHeader.EXCEPTION_FIELD_NUMBER, new FieldWriter(exception));
    return new Reply(header, null, Bytes.EMPTY.array(), 0, 0);
  }

  private static FieldWriter header(int callId, int cellBytes) {
    FieldWriter header =
        new FieldWriter(USUAL_HEADER_BYTES)
            .number(RPCProtos.ResponseHeader.CALL_ID_FIELD_NUMBER, Integer.toUnsignedLong(callId));
    return cellBytes == 0
        ? header
        : header.message(
            RPCProtos.ResponseHeader.CELL_BLOCK_META_FIELD_NUMBER,
            new FieldWriter(1).number(RPCProtos.CellBlockMeta.LENGTH_FIELD_NUMBER, cellBytes));
  }

  int sizeBytes() {
    return Integer.BYTES + messages.size() + cellBytes;
  }

  void writeTo(ByteBuf out) {
    out.writeInt(frameBytes)
        .writeBytes(messages.array(), 0, messages.size())
        .writeBytes(cells, 0, cellBytes);
  }
}
