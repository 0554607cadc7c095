package basalt.sql.access;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PointPagesTest {
  @Test
  void longRowsAreFetchedFewAtATime() {
    List<KeyRange> points =
        IntStream.range(10, 26)
            .mapToObj(i -> new KeyRange(Bytes.of("k" + i), Bytes.EMPTY))
            .toList();
    Row longRow = new Row(Bytes.wrap(new byte[2 << 20]), List.of());
    List<Integer> asked = new ArrayList<>();
    PointPages pages =
        new PointPages(
            points,
            keys -> {
              asked.add(keys.size());
              return asked.size() == 1 ? List.of() : Collections.nCopies(keys.size(), longRow);
            },
            4 << 20);
    assertThat(
            Stream.generate(pages::next)
                .takeWhile(page -> !page.isEmpty())
                .mapToInt(List::size)
                .sum())
        .isEqualTo(12);
    assertThat(asked).containsExactly(4, 4, 2, 2, 2, 2);
  }
}
