package basalt.wire.rpc;

import basalt.api.Bytes;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.CodedOutputStream;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.jspecify.annotations.Nullable;

/** One reply frame: its length, a delimited header, a delimited message, then any cell block. */
final class Reply {
  private final RPCProtos.ResponseHeader header;
  private final @Nullable Message message;
  private final byte[] cells;
  private final int cellBytes;

  Reply(int callId, Message message, byte[] cells, int cellBytes) {
    this(header(callId, cellBytes), message, cells, cellBytes);
  }

  private Reply(
      RPCProtos.ResponseHeader header, @Nullable Message message, byte[] cells, int cellBytes) {
    this.header = header;
    this.message = message;
    this.cells = cells;
    this.cellBytes = cellBytes;
  }

  static Reply failure(int callId, RPCProtos.ExceptionResponse exception) {
    return new Reply(
        RPCProtos.ResponseHeader.newBuilder().setCallId(callId).setException(exception).build(),
        null,
        Bytes.EMPTY.array(),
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
    return Integer.BYTES + messagesBytes() + cellBytes;
  }

  private int messagesBytes() {
    return CodedOutputStream.computeMessageSizeNoTag(header)
        + (message == null ? 0 : CodedOutputStream.computeMessageSizeNoTag(message));
  }

  void writeTo(ByteBuf out) {
    byte[] messages = new byte[messagesBytes()];
    CodedOutputStream coded = CodedOutputStream.newInstance(messages);
    try {
      coded.writeMessageNoTag(header);
      if (message != null) {
        coded.writeMessageNoTag(message);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out.writeInt(messages.length + cellBytes).writeBytes(messages).writeBytes(cells, 0, cellBytes);
  }
}
