package basalt.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Durability;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchedWritesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void eachWriteOfABatchTakesEffectInOrderOrFailsByItself(long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    Map<Bytes, Bytes> model = new HashMap<>();
    try (TestDatabase test = new TestDatabase(TestDatabase.Mode.REMOTE, folder)) {
      Table table = test.create(TableSchema.of("t", FamilySchema.of("f")), "5");
      for (int round = 0; round < 30; round++) {
        List<Write> batch = new ArrayList<>();
        Set<Integer> refused = new HashSet<>();
        for (int left = random.nextInt(700); left > 0; left--) {
          Bytes row = Bytes.of("" + random.nextInt(200));
          Bytes value = Bytes.of(round + "." + left + "x".repeat(1 << random.nextInt(12)));
          Mutation.Builder mutation = Mutation.put(row).value("f", "q", value);
          int kind = random.nextInt(200);
          if (kind == 0) {
            refused.add(batch.size());
            mutation.value("absent", "q", value);
          } else if (kind == 1) {
            mutation = Mutation.append(row).value("f", "q", value);
            model.merge(row, value, Bytes::concat);
          } else if (kind < 50) {
            mutation = Mutation.delete(row);
            model.remove(row);
          } else {
            mutation.durability(kind == 50 ? Durability.ASYNC_WAL : Durability.USE_DEFAULT);
            model.put(row, value);
          }
          batch.add(Write.of(mutation.build()));
        }

        List<CompletableFuture<WriteResult>> outcomes = table.writeAll(batch);
        for (int i = 0; i < outcomes.size(); i++) {
          CompletableFuture<WriteResult> outcome = outcomes.get(i);
          if (refused.contains(i)) {
            assertThatThrownBy(() -> BasaltException.await(outcome)).hasMessageContaining("absent");
          } else {
            assertThat(BasaltException.await(outcome).applied()).isTrue();
          }
        }
        assertThat(
                table.scan(Scan.ALL).stream()
                    .collect(Collectors.toMap(Row::key, row -> row.value("f", "q").orElseThrow())))
            .isEqualTo(model);
      }
    }
  }
}
