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
 * length of four bytes, lists such a count, and enum constants go by name. {@link FieldReader}
 * reads them.
 */
public final class FieldWriter {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  public FieldWriter putByte(int value) {
    return putNumber(value, Byte.BYTES);
  }

  public FieldWriter putBoolean(boolean value) {
    return putByte(value ? 1 : 0);
  }

  public FieldWriter putShort(int value) {
    return putNumber(value, Short.BYTES);
  }

  public FieldWriter putInt(int value) {
    return putNumber(value, Integer.BYTES);
  }

  public FieldWriter putLongs(long... values) {
    for (long value : values) {
      putNumber(value, Long.BYTES);
    }
    return this;
  }

  public FieldWriter putDouble(double value) {
    return putLongs(Double.doubleToLongBits(value));
  }

  public FieldWriter putBytes(Bytes value) {
    return putInt(value.length()).putRaw(value.array());
  }

  /** Writes the length in two bytes, which is enough for a row's key. */
  public FieldWriter putKey(Bytes key) {
    return putShort(key.length()).putRaw(key.array());
  }

  public FieldWriter putText(String text) {
    return putBytes(Bytes.of(text));
  }

  /** Writes as {@link DataOutput#writeUTF} does. */
  public FieldWriter putShortText(String text) {
    try {
      new DataOutputStream(bytes).writeUTF(text);
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
    return this;
  }

  public FieldWriter putEnum(Enum<?> constant) {
    return putText(constant.name());
  }

  public <T> FieldWriter putList(Collection<T> elements, Consumer<T> writeElement) {
    putInt(elements.size());
    elements.forEach(writeElement);
    return this;
  }

  public Bytes toBytes() {
    return Bytes.wrap(bytes.toByteArray());
  }

  private FieldWriter putRaw(byte[] raw) {
    bytes.writeBytes(raw);
    return this;
  }

  private FieldWriter putNumber(long value, int size) {
    bytes.write(ByteBuffer.allocate(Long.BYTES).putLong(value).array(), Long.BYTES - size, size);
    return this;
  }
}
