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
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  public UntaggedWriter putByte(int value) {
    return putNumber(value, Byte.BYTES);
  }

  public UntaggedWriter putBoolean(boolean value) {
    return putByte(value ? 1 : 0);
  }

  public UntaggedWriter putShort(int value) {
    return putNumber(value, Short.BYTES);
  }

  public UntaggedWriter putInt(int value) {
    return putNumber(value, Integer.BYTES);
  }

  public UntaggedWriter putLongs(long... values) {
    for (long value : values) {
      putNumber(value, Long.BYTES);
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
    try {
      new DataOutputStream(bytes).writeUTF(text);
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
    return this;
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
    return Bytes.wrap(bytes.toByteArray());
  }

  private UntaggedWriter putRaw(byte[] raw) {
    bytes.writeBytes(raw);
    return this;
  }

  private UntaggedWriter putNumber(long value, int size) {
    bytes.write(ByteBuffer.allocate(Long.BYTES).putLong(value).array(), Long.BYTES - size, size);
    return this;
  }
}
