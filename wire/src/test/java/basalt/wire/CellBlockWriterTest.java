package basalt.wire;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.CellView;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CellBlockWriterTest {
  private final Random random = new Random(1);

  @Test
  void flatRowsReadBackAsTheirCellsUnlessTakenBack() {
    for (int round = 0; round < 2000; round++) {
      CellBlockWriter writer = new CellBlockWriter();
      List<Cell> expected = new ArrayList<>();
      for (int rows = 1 + random.nextInt(4); rows > 0; rows--) {
        int before = writer.size();
        List<Cell> row = addAnyRow(writer);
        if (random.nextInt(4) == 0) {
          writer.truncate(before);
        } else {
          expected.addAll(row);
        }
      }
      assertThat(writer.reader(0).toList()).isEqualTo(expected);
    }
  }

  private List<Cell> addAnyRow(CellBlockWriter writer) {
    byte[] array = new byte[60];
    random.nextBytes(array);
    CellView key = new CellView();
    int rowOffset = random.nextInt(array.length);
    key.setRow(array, rowOffset, 1 + random.nextInt(array.length - rowOffset));
    key.family = Bytes.of("f".repeat(1 + random.nextInt(6)));
    writer.startPuts(key);
    List<Cell> added = new ArrayList<>();
    for (int cells = random.nextInt(30); cells > 0; cells--) {
      int name = random.nextInt(array.length);
      int nameLength = random.nextInt(array.length - name + 1);
      int value = random.nextInt(array.length);
      int valueLength = random.nextInt(array.length - value + 1);
      long timestamp = random.nextLong(Long.MAX_VALUE);
      writer.addPut(array, name, nameLength, timestamp, value, valueLength);
      added.add(
          new Cell(
              key.copyRow(),
              key.family,
              Bytes.copyOf(array, name, nameLength),
              timestamp,
              CellType.PUT,
              Bytes.copyOf(array, value, valueLength)));
    }
    return added;
  }
}
