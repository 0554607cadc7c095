package basalt.wire;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellView;
import basalt.api.FlatRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CellBlockWriterTest {
  @Test
  void aFlatRowReadsBackAsItsCellsWhateverTheirSizes() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      CellBlockWriter writer = new CellBlockWriter();
      List<Cell> expected = new ArrayList<>();
      for (int rows = 1 + random.nextInt(3); rows > 0; rows--) {
        FlatRow row = anyRow(random);
        writer.addAll(row);
        CellView view = new CellView();
        for (int i = 0; i < row.count; i++) {
          row.show(i, view);
          expected.add(view.toCell());
        }
      }
      assertThat(writer.reader(0).toList()).isEqualTo(expected);
    }
  }

  private static FlatRow anyRow(Random random) {
    byte[] array = new byte[60];
    random.nextBytes(array);
    CellView key = new CellView();
    int rowOffset = random.nextInt(array.length);
    key.setRow(array, rowOffset, 1 + random.nextInt(array.length - rowOffset));
    key.family = Bytes.of("f".repeat(1 + random.nextInt(6)));
    FlatRow row = new FlatRow();
    row.start(key, array);
    for (int cells = 1 + random.nextInt(30); cells > 0; cells--) {
      int name = random.nextInt(array.length);
      int value = random.nextInt(array.length);
      row.add(
          name,
          random.nextInt(array.length - name + 1),
          random.nextLong(Long.MAX_VALUE),
          value,
          random.nextInt(array.length - value + 1));
    }
    return row;
  }
}
