package basalt.wire.rpc;

import basalt.api.Bytes;
import io.netty.buffer.ByteBuf;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.jspecify.annotations.Nullable;

/** One reply frame: its length, a delimited header, a delimited message, then any cell block. */
final class Reply {
  private final byte[] messages;
  private final byte[] cells;
  private final int cellBytes;
  private final int frameBytes;

  /**
   * Encodes a success.
   *
   * @param laterBytes how much of the cell block is not in {@code cells}, and will be sent after
   */
  Reply(int callId, Message message, byte[] cells, int cellBytes, int laterBytes) {
    this(header(callId, cellBytes + laterBytes), message, cells, cellBytes, laterBytes);
  }

  private Reply(
      RPCProtos.ResponseHeader header,
      @Nullable Message message,
      byte[] cells,
      int cellBytes,
      int laterBytes) {
    this.messages = Messages.delimited(header, message);
    this.cells = cells;
    this.cellBytes = cellBytes;
    this.frameBytes = messages.length + cellBytes + laterBytes;
  }

  static Reply of(int callId, Message message) {
    return new Reply(callId, message, Bytes.EMPTY.array(), 0, 0);
  }

  /** Encodes a success with no cells, whose delimited message will be sent after. */
  static Reply headerOf(int callId, int messageBytes) {
    return new Reply(header(callId, 0), null, Bytes.EMPTY.array(), 0, messageBytes);
  }

  static Reply failure(int callId, RPCProtos.ExceptionResponse exception) {
    return new Reply(
        RPCProtos.ResponseHeader.newBuilder().setCallId(callId).setException(exception).build(),
        null,
        Bytes.EMPTY.array(),
        0,
        0);
  }

  private static RPCProtos.ResponseHeader header(int callId, int cellBytes) {
    RPCProtos.ResponseHeader.Builder header =
        RPCProtos.ResponseHeader.newBuilder().setCallId(callId);
    if (cellBytes > 0) {
      header.setCellBlockMeta(RPCProtos.CellBlockMeta.newBuilder().setLength(cellBytes).build());
    }
    return header.build();
  }

  int sizeBytes() {
    return Integer.BYTES + messages.length + cellBytes;
  }

  void writeTo(ByteBuf out) {
    out.writeInt(frameBytes).writeBytes(messages).writeBytes(cells, 0, cellBytes);
  }
}
