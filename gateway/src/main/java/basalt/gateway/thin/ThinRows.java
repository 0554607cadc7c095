package basalt.gateway.thin;

import basalt.gateway.rows.CallMemory;
import java.lang.reflect.Array;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A result, which leaves in frames of a bounded size. One thread at a time. */
@SuppressWarnings("JavaUtilDate") // JDBC's classes.
final class ThinRows {
  private static final int USUAL_FRAME_ROWS = 2000;
  private static final long FRAME_BYTES = 1 << 20;
  private static final long DAY_MILLIS = TimeUnit.DAYS.toMillis(1);

  /** A value is held as an object, as a message, and twice as bytes, where it is written twice. */
  private static final int COPIES = 6;

  /** The JDBC driver holds one page of a result, of about this size or else of one row. */
  private static final long PAGE_BYTES = 512 << 10;

  private final ResultSet result;
  private final int columns;
  private long position;
  private long bytesRead;

  ThinRows(ResultSet result) throws SQLException {
    this.result = result;
    columns = result.getMetaData().getColumnCount();
  }

  /** Returns how many rows have been read. */
  long position() {
    return position;
  }

  /** Estimates the memory that it holds between frames. */
  long heldBytes() {
    long rowBytes = position == 0 ? PAGE_BYTES : bytesRead / position;
    return Math.max(rowBytes, Math.min(PAGE_BYTES, rowBytes * USUAL_FRAME_ROWS));
  }

  /** Returns false if the result ends before that row. */
  boolean skipTo(long row) throws SQLException {
    while (position < row && result.next()) {
      position++;
    }
    return position >= row;
  }

  /** Reads up to so many rows, where less than 1 leaves the number open. */
  Meta.Frame next(int wantedRows, CallMemory.Claim call) throws SQLException {
    int maxRows = wantedRows > 0 ? wantedRows : USUAL_FRAME_ROWS;
    long offset = position;
    long endBytes = bytesRead + FRAME_BYTES;
    List<Object> rows = new ArrayList<>();
    while (rows.size() < maxRows && bytesRead < endBytes) {
      if (!result.next()) {
        return new Meta.Frame(offset, true, rows);
      }
      long startBytes = bytesRead;
      @Nullable Object[] row = new Object[columns];
      for (int i = 0; i < columns; i++) {
        row[i] = toSent(result.getObject(i + 1));
      }
      call.add(COPIES * (bytesRead - startBytes));
      rows.add(row);
      position++;
    }
    return new Meta.Frame(offset, false, rows);
  }

  /** Has the statement let go of the result too, and so of its last page. */
  void close() throws SQLException {
    Statement statement = result.getStatement();
    result.close();
    if (!statement.isClosed()) {
      statement.getMoreResults();
    }
  }

  /** The protocol has days for a date, and milliseconds for a time of day or a timestamp. */
  private @Nullable Object toSent(@Nullable Object value) throws SQLException {
    bytesRead +=
        CallMemory.OBJECT_BYTES
            + (value instanceof String text
                ? text.length()
                : value instanceof byte[] bytes ? bytes.length : 0);
    if (value instanceof Date date) {
      return (int) Math.floorDiv(date.getTime(), DAY_MILLIS);
    }
    if (value instanceof Time time) {
      return (int) Math.floorMod(time.getTime(), DAY_MILLIS);
    }
    if (value instanceof Timestamp timestamp) {
      return timestamp.getTime();
    }
    if (value instanceof Float real) {
      return real.doubleValue();
    }
    if (value instanceof java.sql.Array array) {
      Object elements = array.getArray();
      List<@Nullable Object> sent = new ArrayList<>();
      for (int i = 0; i < Array.getLength(elements); i++) {
        sent.add(toSent(Array.get(elements, i)));
      }
      return sent;
    }
    return value;
  }
}
