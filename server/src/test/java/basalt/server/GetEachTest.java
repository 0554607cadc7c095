package basalt.server;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Get;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Table;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GetEachTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void givesWhatSingleGetsDoInPagesThatLargeRowsDoNotSwell(TestDatabase.Mode mode)
      throws IOException {
    Random random = new Random(mode.ordinal());
    try (TestDatabase test = new TestDatabase(mode, folder)) {
      Table table = test.create(TableSchema.of("t", FamilySchema.of("f")), "3", "6");
      for (int i = 0; i < 9; i++) {
        table.write(Mutation.put(Bytes.of(i + "small")).value("f", "q", Bytes.of(i)));
        table.write(
            Mutation.put(Bytes.of(i + "large")).value("f", "q", Bytes.wrap(new byte[500_000 + i])));
      }
      List<Get> gets = new ArrayList<>();
      for (int i = 0; i < 800; i++) {
        gets.add(Get.of(Bytes.of(random.nextInt(10) + (i >= 600 && i < 700 ? "large" : "small"))));
      }
      List<Row> expected = gets.stream().map(table::get).toList();

      List<Row> found = new ArrayList<>();
      RowScanner rows = table.getEach(gets);
      for (List<Row> page = rows.nextPage().join();
          !page.isEmpty();
          page = rows.nextPage().join()) {
        assertThat(Row.heapBytes(page)).isLessThan(10 << 20);
        found.addAll(page);
      }
      assertThat(found.equals(expected)).isTrue();
      assertThat(table.getAll(gets).stream().map(CompletableFuture::join).toList().equals(expected))
          .isTrue();
    }
  }
}
