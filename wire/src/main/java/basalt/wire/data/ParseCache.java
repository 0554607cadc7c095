package basalt.wire.data;

import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.jspecify.annotations.Nullable;

/**
 * A program's reads mostly differ only in region and keys. So what the rest of one asks for is
 * remembered by its bytes, which spares parsing it and building its filter again. Safe for many
 * threads.
 */
final class ParseCache<T> {
  private static final int MAX_BYTES = 256;
  private static final int SLOTS = 16;

  interface Parser<T> {
    T parse(ByteString bytes) throws IOException;
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Known<T>(byte[] bytes, T shape) {}

  private final Parser<T> parser;
  private final AtomicReferenceArray<@Nullable Known<T>> slots = new AtomicReferenceArray<>(SLOTS);

  ParseCache(Parser<T> parser) {
    this.parser = parser;
  }

  /** Takes the start of an array, which must not change afterwards. */
  T of(byte[] array, int size) throws IOException {
    if (size > MAX_BYTES) {
      return parser.parse(UnsafeByteOperations.unsafeWrap(array, 0, size));
    }
    int slot = size % SLOTS;
    Known<T> known = slots.get(slot);
    if (known != null && Arrays.equals(known.bytes(), 0, known.bytes().length, array, 0, size)) {
      return known.shape();
    }
    byte[] bytes = Arrays.copyOf(array, size);
    T shape = parser.parse(UnsafeByteOperations.unsafeWrap(bytes));
    slots.set(slot, new Known<>(bytes, shape));
    return shape;
  }
}
