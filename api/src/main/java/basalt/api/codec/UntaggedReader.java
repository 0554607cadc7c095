package basalt.api.codec;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Reads what a {@link UntaggedWriter} wrote. No length is believed beyond the bytes that are left.
 */
public final class UntaggedReader {
  private final ByteBuffer in;

  private UntaggedReader(Bytes encoded) {
    in = ByteBuffer.wrap(encoded.array());
  }

  /**
   * Returns what the parser makes of the bytes.
   *
   * @param complaint the message of the INVALID_ARGUMENT that is thrown if they make no sense
   */
  public static <T> T read(
      Bytes encoded, Supplier<String> complaint, Function<UntaggedReader, T> parser) {
    try {
      return parser.apply(new UntaggedReader(encoded));
    } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("%s", complaint.get());
    }
  }

  public boolean hasMore() {
    return in.hasRemaining();
  }

  public int getByte() {
    return in.get();
  }

  public boolean getBoolean() {
    return getByte() != 0;
  }

  public int getShort() {
    return Short.toUnsignedInt(in.getShort());
  }

  public int getInt() {
    return in.getInt();
  }

  public long getLong() {
    return in.getLong();
  }

  public double getDouble() {
    return in.getDouble();
  }

  public Bytes getBytes() {
    return getRaw(getCount());
  }

  public Bytes getKey() {
    return getRaw(getShort());
  }

  public String getText() {
    return getBytes().toText();
  }

  public String getShortText() {
    Bytes withLength = getRaw(Short.BYTES + in.getChar(in.position()));
    try {
      return new DataInputStream(new ByteArrayInputStream(withLength.array())).readUTF();
    } catch (IOException e) {
      throw new IllegalArgumentException(e);
    }
  }

  public <E extends Enum<E>> E getEnum(Class<E> type) {
    return Enum.valueOf(type, getText());
  }

  public <T> List<T> getList(Supplier<T> readElement) {
    List<T> elements = new ArrayList<>();
    for (int left = getCount(); left > 0; left--) {
      elements.add(readElement.get());
    }
    return Collections.unmodifiableList(elements);
  }

  private int getCount() {
    return Objects.checkIndex(in.getInt(), in.remaining() + 1);
  }

  private Bytes getRaw(int length) {
    byte[] raw = new byte[length];
    in.get(raw);
    return Bytes.wrap(raw);
  }
}
