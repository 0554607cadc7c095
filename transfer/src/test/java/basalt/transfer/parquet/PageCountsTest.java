package basalt.transfer.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.deltastrings.DeltaByteArrayWriter;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PageCountsTest {
  private final List<Long> askedBytes = new ArrayList<>();
  private final PageCounts counts = new PageCounts(askedBytes::add);

  /** Deltas start with the size of a block, its parts, their number and the first value. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DELTA_BINARY_PACKED     | 8001 04 ffffff7f 00               | 268,435,455 deltas,
          DELTA_BINARY_PACKED     | 8001 04 ffffffff0f 00             | 4,294,967,295 deltas,
          DELTA_BINARY_PACKED     | 8080808004 04 01 00               | deltas in a block
          DELTA_BINARY_PACKED     | 00 ffffff7f 01 00                 | parts of a block
          DELTA_BINARY_PACKED     | 00 00 01 00                       | has no parts
          DELTA_LENGTH_BYTE_ARRAY | 8001 04 0b 00                     | 11 deltas, and can have at most 10
          DELTA_BYTE_ARRAY        | 8001 04 01 00 8001 04 ffffff7f 00 | 268,435,455 deltas,
          DELTA_BYTE_ARRAY        | 8001 04 01 feffffff07 8001 04 01 00 | bytes of the string before
          DELTA_BYTE_ARRAY        | 8001 04 01 00 8001 04 01 04 61    | 2 bytes of a string
          RLE_DICTIONARY          | 03 04 01 ffffff7f                 | values in a run
          RLE                     | 04000000 ffffff7f                 | values in a run
          RLE                     | 05000000 ffffff7f                 | 5 bytes of runs
          """)
  void aCountThatThePageCannotHaveIsNamed(Encoding encoding, String page, String cause) {
    assertThatThrownBy(() -> counts.checkValues(streamOf(page), encoding, 10))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void theHeapIsAskedForWhatThePageMayHave() throws IOException {
    counts.checkValues(streamOf("8001 04 ffffff7f 00"), Encoding.DELTA_BINARY_PACKED, 1 << 30);
    assertThat(askedBytes).containsExactly(8L * (268_435_455 + 128));
  }

  @Test
  void levelsAreCheckedAndPassed() throws IOException {
    ByteBufferInputStream in = streamOf("02000000 1401 ffff 2a");
    counts.checkLevels(in, Encoding.RLE, 0, 10);
    counts.checkLevels(in, Encoding.RLE, 1, 10);
    counts.checkLevels(in, Encoding.BIT_PACKED, 1, 10);
    assertThat(in.read()).isEqualTo(0x2a);
    assertThatThrownBy(() -> counts.checkLevels(streamOf("04000000 ffffff7f"), Encoding.RLE, 1, 10))
        .hasMessageContaining("values in a run");
    assertThatThrownBy(() -> counts.checkLevels(in, Encoding.DELTA_BINARY_PACKED, 1, 10))
        .hasMessageContaining("levels cannot be encoded");
  }

  @Test
  void stringsThatApacheWroteAreReadToTheirEnd() throws IOException {
    try (DeltaByteArrayWriter writer =
        new DeltaByteArrayWriter(64, 1 << 20, HeapByteBufferAllocator.getInstance())) {
      for (int i = 0; i < 1000; i++) {
        writer.writeBytes(Binary.fromString(i % 9 == 0 ? "" : "order-" + i * i));
      }
      ByteBufferInputStream in = writer.getBytes().toInputStream();
      counts.checkValues(in, Encoding.DELTA_BYTE_ARRAY, 1000);
      assertThat(in.available()).isZero();
    }
  }

  private static ByteBufferInputStream streamOf(String hex) {
    byte[] bytes = HexFormat.of().parseHex(hex.replace(" ", ""));
    return PageCounts.streamOf(bytes, 0, bytes.length);
  }
}
