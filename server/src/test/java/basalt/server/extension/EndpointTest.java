package basalt.server.extension;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Shard;
import basalt.api.Table;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.server.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EndpointTest {
  private static final TableSchema SCHEMA = TableSchema.of("t", FamilySchema.of("f"));
  private static final String NAME = CountingEndpoint.NAME;

  @TempDir Path folder;

  private static KeyRange range(String start, String end) {
    return new KeyRange(Bytes.of(start), Bytes.of(end));
  }

  private static String call(Table table, String method, Bytes request) {
    return BasaltException.await(table.invoke(Bytes.EMPTY, NAME, method, request)).toText();
  }

  @ParameterizedTest
  @EnumSource
  void coversEachKeyOnceThroughSplitsAndMerges(TestDatabase.Mode mode) throws IOException {
    try (TestDatabase test = new TestDatabase(mode, folder)) {
      Table table = test.create(SCHEMA, "c", "e");
      TestDatabase.put(table, Stream.of("a", "b", "c", "d", "e", "f", "g", "h"));
      List<Shard> shards = table.shards(range("b", "h"));
      assertThat(shards)
          .extracting(Shard::range)
          .containsExactly(range("b", "c"), range("c", "e"), range("e", "h"));
      assertThat(table.shards(range("h", "b"))).isEmpty();

      test.admin.split(test.regions(table).get(2), Optional.of(Bytes.of("g")));
      test.admin.merge(test.regions(table).subList(0, 2));
      assertThat(table.invokeAll(range("b", "h"), NAME, "list", Bytes.EMPTY).join())
          .extracting(answer -> answer.response().toText())
          .containsExactly("b,", "c,d,", "e,f,", "g,");
      assertThat(table.invoke(shards.get(2), true, NAME, "list", Bytes.EMPTY).join())
          .isEqualTo(new Shard.Answer(range("g", "h"), Bytes.of("g,")));
    }
  }

  @ParameterizedTest
  @EnumSource
  void skipsFailsAndReachesOtherTables(TestDatabase.Mode mode) throws IOException {
    try (TestDatabase test = new TestDatabase(mode, folder)) {
      Table table = test.create(SCHEMA);
      TestDatabase.put(table, Stream.of("a", "b", "c", "d"));
      assertThat(call(table, "skip", Bytes.of("c"))).isEqualTo("c,d,");
      assertThat(call(table, "skipBack", Bytes.of("c"))).isEqualTo("b,a,");
      assertThat(call(table, "other", Bytes.of("t"))).isEqualTo("t");
      assertThat(call(table, "nest", Bytes.of(100))).isEqualTo("bottom");
      assertThatThrownBy(() -> call(table, "such", Bytes.EMPTY))
          .hasMessage("No such here.")
          .hasFieldOrPropertyWithValue("code", ErrorCode.CONSTRAINT_VIOLATED);
    }
  }

  @Test
  void cutsMemtablesAndFilesEvenly() throws IOException {
    try (TestDatabase test = new TestDatabase(TestDatabase.Mode.EMBEDDED, folder)) {
      Table table = test.create(SCHEMA);
      assertThat(call(table, "cut", Bytes.EMPTY)).isEmpty();
      TestDatabase.put(table, IntStream.range(0, 40_000).mapToObj("%05d"::formatted));
      for (int pass = 0; pass < 2; pass++) {
        String[] cuts = call(table, "cut", Bytes.EMPTY).split(",", -1);
        assertThat(cuts).hasSize(3);
        for (int i = 0; i < 3; i++) {
          assertThat(Integer.parseInt(cuts[i])).isBetween(10_000 * i + 3000, 10_000 * i + 17_000);
        }
        test.admin.flush(test.regions(table));
      }
    }
  }
}
