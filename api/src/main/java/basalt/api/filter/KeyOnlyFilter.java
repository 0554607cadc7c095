package basalt.api.filter;

import basalt.api.Bytes;
import basalt.api.CellRun;
import basalt.api.CellView;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;

/** Empties every value, or replaces it by its length as four big-endian bytes. */
public record KeyOnlyFilter(boolean lengthAsValue) implements Filter {
  private static final int TABULATED_LENGTHS = 1024;

  /** The common lengths, encoded one after another, so that they need no array each. */
  private static final byte[] LENGTHS = encode(IntStream.range(0, TABULATED_LENGTHS).toArray());

  @Override
  public FilterRun start(boolean reversed) {
    return new FilterRun() {
      @Override
      public Verdict judge(CellView cell) {
        return Verdict.INCLUDE;
      }

      @Override
      public boolean siftsRuns() {
        return !lengthAsValue;
      }

      @Override
      public void transformAll(CellRun run, int first) {
        run.emptyValuesFrom(first);
      }

      @Override
      public void transform(CellView cell) {
        if (!lengthAsValue) {
          cell.setValue(Bytes.EMPTY.array(), 0, 0);
        } else if (cell.valueLength < TABULATED_LENGTHS) {
          cell.setValue(LENGTHS, cell.valueLength * Integer.BYTES, Integer.BYTES);
        } else {
          cell.setValue(encode(cell.valueLength), 0, Integer.BYTES);
        }
      }
    };
  }

  private static byte[] encode(int... numbers) {
    ByteBuffer encoded = ByteBuffer.allocate(numbers.length * Integer.BYTES);
    encoded.asIntBuffer().put(numbers);
    return encoded.array();
  }
}
