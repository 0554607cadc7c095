package basalt.jdbc;

import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Value;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reads the streams that are given as parameters, up to the size of a value. */
final class StreamValues {
  /** The length of a stream that is to be read to its end. */
  static final long ALL = -1;

  private StreamValues() {}

  static byte @Nullable [] bytes(@Nullable InputStream in, long length) throws SQLException {
    if (in == null) {
      return null;
    }
    try {
      byte[] bytes = in.readNBytes(most(length));
      requireLength(bytes.length, length);
      return bytes;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  static @Nullable String ascii(@Nullable InputStream in, long length) throws SQLException {
    byte[] bytes = bytes(in, length);
    return bytes == null ? null : new String(bytes, StandardCharsets.US_ASCII);
  }

  static @Nullable String text(@Nullable Reader in, long length) throws SQLException {
    if (in == null) {
      return null;
    }
    StringBuilder text = new StringBuilder();
    char[] part = new char[8192];
    try {
      for (int read = 0; read >= 0 && text.length() < most(length); ) {
        read = in.read(part, 0, Math.min(part.length, most(length) - text.length()));
        text.append(part, 0, Math.max(0, read));
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
    requireLength(text.length(), length);
    return text.toString();
  }

  /** One past the limit is enough to have the value refused. */
  private static int most(long length) {
    return (int) Math.min(length < 0 ? Long.MAX_VALUE : length, Value.MAX_BYTES + 1L);
  }

  private static void requireLength(int read, long length) throws SQLException {
    if (length >= 0 && read < most(length)) {
      throw Failures.of(
          SqlError.BAD_VALUE.exception("A stream of length %d ended after %d.", length, read));
    }
  }

  private static SQLException unreadable(IOException cause) {
    return Failures.of(
        new SqlFailure(SqlError.BAD_VALUE, "A stream cannot be read: " + cause, cause));
  }
}
