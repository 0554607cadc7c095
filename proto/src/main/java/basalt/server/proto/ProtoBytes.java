package basalt.server.proto;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.Parser;
import org.apache.hbase.thirdparty.com.google.protobuf.UnsafeByteOperations;

/** Bytes into and out of messages. */
public final class ProtoBytes {
  private ProtoBytes() {}

  public static ByteString wrap(Bytes bytes) {
    return UnsafeByteOperations.unsafeWrap(bytes.array());
  }

  public static Bytes of(ByteString bytes) {
    return Bytes.wrap(bytes.toByteArray());
  }

  public static Bytes of(Message message) {
    return Bytes.wrap(message.toByteArray());
  }

  public static <M extends Message> M parse(Parser<M> parser, Bytes bytes) {
    try {
      return parser.parseFrom(bytes.array());
    } catch (InvalidProtocolBufferException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A message between nodes is malformed: %s", e.getMessage());
    }
  }
}
