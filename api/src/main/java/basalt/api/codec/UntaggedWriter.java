package basalt.api.codec;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.function.Consumer;

/**
 * Writes fields one after another, untagged, as {@link DataOutput} does. Bytes and text have a
 * length of four bytes, lists such a count, and enum constants go by name. {@link UntaggedReader}
 * reads them.
 */
public final class UntaggedWriter {
  private ByteBuffer out = ByteBuffer.allocate(64);

  public UntaggedWriter putByte(int value) {
    roomFor(Byte.BYTES).put((byte) value);
    return this;
  }

  public UntaggedWriter putBoolean(boolean value) {
    return putByte(value ? 1 : 0);
  }

  public UntaggedWriter putShort(int value) {
    roomFor(Short.BYTES).putShort((short) value);
    return this;
  }

  public UntaggedWriter putInt(int value) {
    roomFor(Integer.BYTES).putInt(value);
    return this;
  }

  public UntaggedWriter putLongs(long... values) {
    for (long value : values) {
      roomFor(Long.BYTES).putLong(value);
    }
    return this;
  }

  public UntaggedWriter putDouble(double value) {
    return putLongs(Double.doubleToLongBits(value));
  }

  public UntaggedWriter putBytes(Bytes value) {
    return putInt(value.length()).putRaw(value.array());
  }

  /** Writes the length in two bytes, which is enough for a row's key. */
  public UntaggedWriter putKey(Bytes key) {
    return putShort(key.length()).putRaw(key.array());
  }

  public UntaggedWriter putText(String text) {
    return putBytes(Bytes.of(text));
  }

  /** Writes as {@link DataOutput#writeUTF} does. */
  public UntaggedWriter putShortText(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      new DataOutputStream(bytes).writeUTF(text);
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
    return putRaw(bytes.toByteArray());
  }

  public UntaggedWriter putEnum(Enum<?> constant) {
    return putText(constant.name());
  }

  public <T> UntaggedWriter putList(Collection<T> elements, Consumer<T> writeElement) {
    putInt(elements.size());
    elements.forEach(writeElement);
    return this;
  }

  public Bytes toBytes() {
    return Bytes.copyOf(out.array(), 0, out.position());
  }

  private UntaggedWriter putRaw(byte[] raw) {
    roomFor(raw.length).put(raw);
    return this;
  }

  private ByteBuffer roomFor(int length) {
    if (out.remaining() < length) {
      out =
          ByteBuffer.allocate(Math.max(Math.addExact(out.position(), length), 2 * out.capacity()))
              .put(out.flip());
    }
    return out;
  }
}
