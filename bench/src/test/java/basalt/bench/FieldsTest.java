package basalt.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class FieldsTest {
  private static final byte[] ROW = Bytes.toBytes("user1");

  @Test
  void catchesAMissingFieldAnotherRowAndAChangedByte() {
    List<Cell> cells =
        IntStream.range(0, 10)
            .mapToObj(i -> CheckedValues.seal(ROW, Bytes.toBytes("field" + i), new byte[100]))
            .toList();
    assertThat(CheckedValues.checkAll(ROW, List.of(Result.create(cells)))).isOne();
    assertThatThrownBy(() -> CheckedValues.check(ROW, Result.create(cells.subList(0, 9))))
        .hasMessageContaining("lacks fields");
    assertThatThrownBy(() -> CheckedValues.check(Bytes.toBytes("user2"), Result.create(cells)))
        .hasMessageContaining("another row");
    cells.get(3).getValueArray()[cells.get(3).getValueOffset()]++;
    assertThatThrownBy(() -> CheckedValues.check(ROW, Result.create(cells)))
        .hasMessageContaining("never written");
  }
}
