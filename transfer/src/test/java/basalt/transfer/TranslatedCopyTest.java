package basalt.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.Write;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.server.Server;
import basalt.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The source's keys start with a byte that the copy's lack, so their orders differ. */
class TranslatedCopyTest {
  private static final TableSchema SOURCE = TableSchema.of("source", FamilySchema.of("f"));
  private static final TableSchema COPY = TableSchema.of("copy", FamilySchema.of("f"));

  private Server server;
  private Database database;
  private volatile String failingRow = "";

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    server =
        Server.start(Settings.of(Map.of("data", "" + folder, "port", "0", "zookeeper.port", "0")));
    database = server.database();
    database.admin().createTable(SOURCE, List.of(Bytes.of("2")));
    database.admin().createTable(COPY, List.of());
    List.of("1b", "1d", "2a", "2c").forEach(row -> put(SOURCE, row, 10));
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private void put(TableSchema table, String row, long timestamp) {
    Cell cell =
        new Cell(
            Bytes.of(row), Bytes.of("f"), Bytes.of("q"), timestamp, CellType.PUT, Bytes.of("v"));
    database
        .table(table.name())
        .write(new Write(List.of(Mutation.of(Mutation.Kind.PUT, List.of(cell))), List.of()));
  }

  private Row unsalted(Row row) {
    if (row.key().toText().equals(failingRow)) {
      throw ErrorCode.UNAVAILABLE.exception("Interrupted.");
    }
    Bytes key = Bytes.of(row.key().toText().substring(1));
    Cell cell = row.cells().get(0);
    return new Row(
        key,
        List.of(
            new Cell(
                key,
                cell.family(),
                cell.qualifier(),
                cell.timestamp(),
                cell.type(),
                cell.value())));
  }

  private Counts run() {
    return new TranslatedCopy(
            database, SOURCE, database, COPY.name(), this::unsalted, new Progress(unheard -> {}))
        .run("cluster");
  }

  @Test
  void anInterruptedCopyGoesOnAndVerifiesAll() {
    failingRow = "2c";
    assertThatThrownBy(this::run).hasMessageContaining("Interrupted");
    failingRow = "";
    Counts counts = run();
    assertThat(counts.get(Importer.ROWS)).isEqualTo(2);
    assertThat(counts.get(TranslatedCopy.VERIFIED)).isEqualTo(4);
  }

  @Test
  void anotherVersionIsFound() {
    put(COPY, "c", 11);
    assertThatThrownBy(this::run).hasMessageContainingAll("differ", "row 'c' at 11");
  }

  @Test
  void aRowThatTheSourceLacksIsFound() {
    put(COPY, "e", 10);
    assertThatThrownBy(this::run).hasMessageContaining("source has 4 rows, and the copy has 5");
  }
}
