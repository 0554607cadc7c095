package basalt.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.schema.SplitAlgorithm;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeySpreadingTest {
  private static final List<Bytes> RISING =
      IntStream.range(0, 4000).mapToObj(i -> Bytes.of("order" + (100_000 + i))).toList();

  private static Collection<Long> rowsPerRegion(Stream<Bytes> keys, List<Bytes> splits) {
    return keys.collect(
            Collectors.groupingBy(
                key -> splits.stream().filter(split -> split.compareTo(key) <= 0).count(),
                Collectors.counting()))
        .values();
  }

  @Test
  void encodersGiveTheKeyBack() {
    for (KeyEncoder encoder :
        List.of(KeyEncoder.hashPrefix(1), KeyEncoder.hashPrefix(32), KeyEncoder.reversal())) {
      assertThat(RISING).allMatch(key -> encoder.decode(encoder.encode(key)).equals(key));
    }
    assertThat(KeyEncoder.hashPrefix(4).encode(Bytes.of("abc"))).isEqualTo(Bytes.of("9001abc"));
    assertThat(KeyEncoder.reversal().encode(Bytes.of("abc"))).isEqualTo(Bytes.of("cba"));
    assertThatThrownBy(() -> KeyEncoder.hashPrefix(4).decode(Bytes.of("ab")))
        .hasMessageContaining("digits of its hash");
  }

  @Test
  void hashedKeysFillHexRegionsEvenly() {
    assertThat(
            rowsPerRegion(
                RISING.stream().map(KeyEncoder.hashPrefix(4)::encode),
                SplitAlgorithm.HEX_STRING.splitKeys(4)))
        .hasSize(4)
        .allMatch(rows -> rows > 900 && rows < 1100);
  }

  @Test
  void aSampleIsCutIntoEqualParts() {
    assertThat(rowsPerRegion(RISING.stream(), SplitAlgorithm.splitKeysOf(RISING, 5)))
        .containsExactly(800L, 800L, 800L, 800L, 800L);
    assertThatThrownBy(() -> SplitAlgorithm.splitKeysOf(Collections.nCopies(9, Bytes.of("a")), 2))
        .hasMessageContaining("1 different keys");
  }
}
