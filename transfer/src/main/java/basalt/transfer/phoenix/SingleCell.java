package basalt.transfer.phoenix;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * The cell in which an immutable table of Phoenix's packs all the columns of a family.
 *
 * <pre>
 * cell    value... offset... firstOffset count version
 * offset  of each value, negated if the upsert left it out: a short, or if count is negative an int
 * </pre>
 *
 * In version 2, a run of NULLs also leaves two bytes or more after the last of them.
 */
final class SingleCell {
  static final Bytes QUALIFIER = Bytes.of("1");

  private static final int TRAILER_BYTES = 2 * Integer.BYTES + 1;
  private static final int VERSION_WITH_RUNS = 2;
  private static final int VERSION = 3;

  private final ByteBuffer bytes;
  private final int version;
  private final int firstOffset;
  private final int count;
  private final int offsetBytes;

  /** It and {@link #get} throw if the cell is not of that form. */
  SingleCell(Bytes cell) {
    bytes = ByteBuffer.wrap(cell.array());
    int trailer = cell.length() - TRAILER_BYTES;
    require(trailer >= 0);
    firstOffset = bytes.getInt(trailer);
    int signedCount = bytes.getInt(trailer + Integer.BYTES);
    count = Math.abs(signedCount);
    offsetBytes = signedCount < 0 ? Integer.BYTES : Short.BYTES;
    version = bytes.get(cell.length() - 1);
    require(version == VERSION || version == VERSION_WITH_RUNS);
    require(firstOffset >= 0 && count >= 0 && firstOffset + (long) count * offsetBytes == trailer);
  }

  /** Returns where a column lies, given its qualifier, which is a number of 1 to 4 bytes. */
  static int positionOf(Bytes qualifier) {
    int number = new BigInteger(1, qualifier.array()).intValue();
    int bias = qualifier.length() <= 2 ? 1 << (Byte.SIZE * qualifier.length() - 1) : 0;
    // Columns are numbered from 11, and position 0 holds no column.
    return (number ^ bias) - 10;
  }

  /** Returns no bytes for NULL, and nothing for a column that was left out. */
  Optional<Bytes> get(int position) {
    if (position < 0 || position >= count || offset(position) < 0) {
      return Optional.empty();
    }
    int start = offset(position);
    int end = position + 1 < count ? Math.abs(offset(position + 1)) : firstOffset;
    require(start <= end && end <= firstOffset);
    return Optional.of(
        version == VERSION_WITH_RUNS && isRunOfNulls(position, start, end)
            ? Bytes.EMPTY
            : Bytes.copyOf(bytes.array(), start, end - start));
  }

  private boolean isRunOfNulls(int position, int start, int end) {
    boolean followsNull = position > 0 && Math.abs(offset(position - 1)) == start;
    return end > start
        && bytes.get(start) == 0
        && (followsNull || (end - start == 2 && bytes.get(start + 1) == -1));
  }

  private int offset(int position) {
    int at = firstOffset + position * offsetBytes;
    return offsetBytes == Short.BYTES ? bytes.getShort(at) : bytes.getInt(at);
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A cell that should pack the columns of its family is malformed.");
    }
  }
}
