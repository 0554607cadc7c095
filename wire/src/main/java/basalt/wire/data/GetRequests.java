package basalt.wire.data;

import basalt.api.Bytes;
import basalt.api.Get;
import basalt.wire.Protos;
import basalt.wire.rpc.Call;
import basalt.wire.rpc.Messages;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.CodedInputStream;
import org.apache.hbase.thirdparty.com.google.protobuf.WireFormat;
import org.jspecify.annotations.Nullable;

/**
 * Reads gets. A program's gets mostly differ only in region and row, so what the rest of one asks
 * for is remembered by its bytes. That spares most of the parsing, and building its filter again.
 * Safe for many threads.
 */
final class GetRequests {
  private static final int REGION_TAG =
      lengthDelimited(ClientProtos.GetRequest.REGION_FIELD_NUMBER);
  private static final int GET_TAG = lengthDelimited(ClientProtos.GetRequest.GET_FIELD_NUMBER);
  private static final int ROW_TAG = lengthDelimited(ClientProtos.Get.ROW_FIELD_NUMBER);
  private static final int TYPE_TAG = HBaseProtos.RegionSpecifier.TYPE_FIELD_NUMBER << 3;
  private static final int NAME_TAG =
      lengthDelimited(HBaseProtos.RegionSpecifier.VALUE_FIELD_NUMBER);
  private static final int MAX_SHAPE_BYTES = 256;
  private static final int SHAPES = 16;

  /** One get, and what its reply is to hold. */
  record Request(Bytes region, Get get, boolean existenceOnly, boolean wantsMetrics) {
    static Request of(Bytes region, ClientProtos.Get get) {
      return new Request(
          region, ReadMessages.toGet(get), get.getExistenceOnly(), get.getQueryMetricsEnabled());
    }
  }

  /** The bytes that followed a get's row, and that get. */
  private record Shape(ByteString bytes, Request example) {}

  private final AtomicReferenceArray<@Nullable Shape> shapes = new AtomicReferenceArray<>(SHAPES);

  private static int lengthDelimited(int field) {
    return field << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;
  }

  Request read(Call call) {
    Request usual = readUsual(call.message());
    if (usual != null) {
      return usual;
    }
    ClientProtos.GetRequest request = call.parse(ClientProtos.GetRequest.parser());
    return Request.of(Protos.bytes(request.getRegion().getValue()), request.getGet());
  }

  /** Returns null unless the message is sound and laid out as protobuf's own writers do it. */
  @Nullable Request readUsual(ByteString message) {
    try {
      CodedInputStream in = Messages.aliasing(message.newCodedInput());
      if (in.readTag() != REGION_TAG) {
        return null;
      }
      int outer = in.pushLimit(in.readRawVarint32());
      if (in.readTag() != TYPE_TAG
          || HBaseProtos.RegionSpecifier.RegionSpecifierType.forNumber(in.readEnum()) == null
          || in.readTag() != NAME_TAG) {
        return null;
      }
      Bytes region = Bytes.wrap(in.readByteArray());
      if (!in.isAtEnd()) {
        return null;
      }
      in.popLimit(outer);
      if (in.readTag() != GET_TAG
          || in.readRawVarint32() != message.size() - in.getTotalBytesRead()
          || in.readTag() != ROW_TAG) {
        return null;
      }
      return withShape(
          region, Bytes.wrap(in.readByteArray()), message.substring(in.getTotalBytesRead()));
    } catch (IOException e) {
      return null;
    }
  }

  private @Nullable Request withShape(Bytes region, Bytes row, ByteString rest) throws IOException {
    if (rest.size() > MAX_SHAPE_BYTES) {
      return null;
    }
    Shape known = shapes.get(rest.size() % SHAPES);
    if (known != null && known.bytes().equals(rest)) {
      Request example = known.example();
      return new Request(
          region,
          new Get(row, example.get().selection()),
          example.existenceOnly(),
          example.wantsMetrics());
    }
    // A copy, so that the call's frame is not kept.
    ByteString bytes = ByteString.copyFrom(rest.toByteArray());
    ClientProtos.Get.Builder get = ClientProtos.Get.newBuilder().mergeFrom(bytes);
    if (get.hasRow() || !get.setRow(Protos.byteString(row)).isInitialized()) {
      return null;
    }
    Request request = Request.of(region, get.build());
    shapes.set(rest.size() % SHAPES, new Shape(bytes, request));
    return request;
  }
}
