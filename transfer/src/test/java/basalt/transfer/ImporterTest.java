package basalt.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.TableName;
import basalt.client.Basalt;
import basalt.transfer.typed.Mapping;
import basalt.transfer.typed.NamedTable;
import basalt.transfer.typed.Notation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImporterTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNewTableOutlivesAFailureOnlyIfItHasRows(boolean hasRows, @TempDir Path folder)
      throws IOException, Mapping.BadRecord {
    try (Database database = Basalt.open(folder)) {
      Progress failing =
          new Progress(
              note -> {
                if (note.startsWith("Created table")) {
                  if (hasRows) {
                    database
                        .table("t")
                        .write(Mutation.put(Bytes.of("r")).value("d", "v", Bytes.of("1")));
                  }
                  throw new IllegalStateException("Stopped");
                }
              });
      try (Importer importer =
          new Importer(
              database, NamedTable.find(database.admin(), "t"), Notation.UNKNOWN, false, failing)) {
        Mapping mapping = new Mapping(List.of("id"), Map.of(), Optional.empty());
        importer.add(
            new FieldLayout(List.of("id", "v"), mapping, importer)
                .cells(List.of(Bytes.of("a"), Bytes.of("2"))));
        assertThatThrownBy(importer::finish).hasMessage("Stopped").hasNoSuppressedExceptions();
      }
      assertThat(database.admin().findTable(TableName.of("t")).isPresent()).isEqualTo(hasRows);
    }
  }
}
