package basalt.client.index;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SeenRowsTest {
  @Test
  void itAgreesWithASetOnTheHeapAndInAFile() {
    Random random = new Random(1);
    Set<Integer> model = new HashSet<>();
    try (SeenRows seen = new SeenRows()) {
      for (int i = 0; i < 400_000; i++) {
        int key = random.nextInt(1 + i);
        assertThat(seen.add(Bytes.of("row" + key))).isEqualTo(model.add(key));
      }
    }
  }
}
