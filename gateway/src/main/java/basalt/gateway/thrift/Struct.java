package basalt.gateway.thrift;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The fields of a structure, or the arguments of a call, by their numbers in Hbase.thrift. */
record Struct(Map<Integer, ReceivedValue> fields) implements ReceivedValue {
  /** No field has this number. It stands for an argument that a method lacks. */
  static final int NONE = Integer.MIN_VALUE;

  Optional<Bytes> findBytes(int field) {
    return find(field, Binary.class).map(Binary::value);
  }

  Bytes bytes(int field) {
    return findBytes(field).orElseThrow(() -> missing(field));
  }

  Bytes bytesOrEmpty(int field) {
    return findBytes(field).orElse(Bytes.EMPTY);
  }

  Optional<Long> findNumber(int field) {
    return find(field, Whole.class).map(Whole::value);
  }

  long number(int field) {
    return findNumber(field).orElseThrow(() -> missing(field));
  }

  boolean flag(int field, boolean ifAbsent) {
    return findNumber(field).map(value -> value != 0).orElse(ifAbsent);
  }

  Struct struct(int field) {
    return find(field, Struct.class).orElseThrow(() -> missing(field));
  }

  /** A list that is absent is empty. */
  List<Struct> structs(int field) {
    return items(field).map(item -> as(Struct.class, item, field)).toList();
  }

  List<Bytes> allBytes(int field) {
    return items(field).map(item -> as(Binary.class, item, field).value()).toList();
  }

  /** Returns the attributes of a call, which are its only map. */
  Map<String, Bytes> attributes() {
    Map<String, Bytes> attributes = new HashMap<>();
    fields.forEach(
        (field, item) -> {
          if (item instanceof Pairs pairs) {
            for (int i = 0; i < pairs.keys().size(); i++) {
              attributes.put(
                  as(Binary.class, pairs.keys().get(i), field).value().toText(),
                  as(Binary.class, pairs.values().get(i), field).value());
            }
          }
        });
    return attributes;
  }

  private Stream<ReceivedValue> items(int field) {
    return find(field, Items.class).stream().flatMap(list -> list.values().stream());
  }

  private <T extends ReceivedValue> Optional<T> find(int field, Class<T> type) {
    return Optional.ofNullable(fields.get(field)).map(item -> as(type, item, field));
  }

  private static <T extends ReceivedValue> T as(Class<T> type, ReceivedValue item, int field) {
    if (!type.isInstance(item)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Field %d has the wrong type. This port speaks HBase's Thrift 1 API.", field);
    }
    return type.cast(item);
  }

  private static BasaltException missing(int field) {
    return ErrorCode.INVALID_ARGUMENT.exception("Field %d is missing.", field);
  }
}
