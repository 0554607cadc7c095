package basalt.gateway.thrift;

import basalt.api.Bytes;
import basalt.gateway.rows.Allowance;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.thrift.TBaseHelper;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TType;

/** A value that a caller sent, read with no schema. */
sealed interface Item
    permits Struct, Item.Whole, Item.Binary, Item.Items, Item.Pairs, Item.Skipped {
  /** The API's own calls nest five deep. */
  int MAX_DEPTH = 16;

  /** A number of any width, or a flag. */
  record Whole(long value) implements Item {}

  record Binary(Bytes value) implements Item {}

  record Items(List<Item> values) implements Item {}

  record Pairs(List<Item> keys, List<Item> values) implements Item {}

  /** Of a type that the API does not use. */
  record Skipped() implements Item {}

  static Item read(TProtocol in, byte type, int depth, Allowance.Claim claim) throws TException {
    if (depth > MAX_DEPTH) {
      throw new TProtocolException(
          TProtocolException.DEPTH_LIMIT, "Values nest more than " + MAX_DEPTH + " deep.");
    }
    claim.add(Allowance.OBJECT_BYTES);
    return switch (type) {
      case TType.BOOL -> new Whole(in.readBool() ? 1 : 0);
      case TType.BYTE -> new Whole(in.readByte());
      case TType.I16 -> new Whole(in.readI16());
      case TType.I32 -> new Whole(in.readI32());
      case TType.I64 -> new Whole(in.readI64());
      case TType.STRING ->
          new Binary(Bytes.wrap(TBaseHelper.byteBufferToByteArray(in.readBinary())));
      case TType.STRUCT -> readStruct(in, depth, claim);
      case TType.LIST -> {
        TList list = in.readListBegin();
        List<Item> values = new ArrayList<>();
        for (int i = 0; i < list.size; i++) {
          values.add(read(in, list.elemType, depth + 1, claim));
        }
        in.readListEnd();
        yield new Items(values);
      }
      case TType.MAP -> {
        TMap map = in.readMapBegin();
        Pairs pairs = new Pairs(new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < map.size; i++) {
          pairs.keys().add(read(in, map.keyType, depth + 1, claim));
          pairs.values().add(read(in, map.valueType, depth + 1, claim));
        }
        in.readMapEnd();
        yield pairs;
      }
      default -> {
        TProtocolUtil.skip(in, type, MAX_DEPTH);
        yield new Skipped();
      }
    };
  }

  static Struct readStruct(TProtocol in, int depth, Allowance.Claim claim) throws TException {
    Map<Integer, Item> fields = new TreeMap<>();
    in.readStructBegin();
    for (TField field = in.readFieldBegin();
        field.type != TType.STOP;
        field = in.readFieldBegin()) {
      fields.put((int) field.id, read(in, field.type, depth + 1, claim));
      in.readFieldEnd();
    }
    in.readStructEnd();
    return new Struct(fields);
  }
}
