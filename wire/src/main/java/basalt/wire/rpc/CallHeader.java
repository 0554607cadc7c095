package basalt.wire.rpc;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos.NameBytesPair;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos.RequestHeader;
import org.apache.hbase.thirdparty.com.google.protobuf.CodedInputStream;
import org.apache.hbase.thirdparty.com.google.protobuf.ExtensionRegistryLite;
import org.apache.hbase.thirdparty.com.google.protobuf.WireFormat;

/** What the server uses of a request's header. Building its whole message costs more. */
record CallHeader(
    int callId, String method, int cellBytes, int timeoutMillis, List<NameBytesPair> attributes) {
  private static final int DELIMITED = WireFormat.WIRETYPE_LENGTH_DELIMITED;
  private static final int CALL_ID = RequestHeader.CALL_ID_FIELD_NUMBER << 3;
  private static final int METHOD = RequestHeader.METHOD_NAME_FIELD_NUMBER << 3 | DELIMITED;
  private static final int CELL_BLOCK = RequestHeader.CELL_BLOCK_META_FIELD_NUMBER << 3 | DELIMITED;
  private static final int TIMEOUT = RequestHeader.TIMEOUT_FIELD_NUMBER << 3;
  private static final int ATTRIBUTE = RequestHeader.ATTRIBUTE_FIELD_NUMBER << 3 | DELIMITED;

  static CallHeader read(byte[] frame, int offset, int length) throws IOException {
    CodedInputStream in = CodedInputStream.newInstance(frame, offset, length);
    ExtensionRegistryLite none = ExtensionRegistryLite.getEmptyRegistry();
    int callId = 0;
    String method = "";
    int cellBytes = 0;
    int timeoutMillis = 0;
    List<NameBytesPair> attributes = new ArrayList<>(0);
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (tag) {
        case CALL_ID -> callId = in.readUInt32();
        case METHOD -> method = in.readString();
        case CELL_BLOCK ->
            cellBytes = in.readMessage(RPCProtos.CellBlockMeta.parser(), none).getLength();
        case TIMEOUT -> timeoutMillis = in.readUInt32();
        case ATTRIBUTE -> attributes.add(in.readMessage(NameBytesPair.parser(), none));
        default -> {
          if (WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_START_GROUP
              || !in.skipField(tag)) {
            throw new IOException("it has a group");
          }
        }
      }
    }
    return new CallHeader(callId, method, cellBytes, timeoutMillis, attributes);
  }
}
