package basalt.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import basalt.storage.bulk.PackedRows;
import basalt.transfer.typed.Mapping;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BulkLoadTest {
  private static final TableName NAME = TableName.of("t");

  private final List<String> notes = new ArrayList<>();
  @AutoClose private Database database;

  @BeforeEach
  void open(@TempDir Path folder) {
    database = Basalt.open(folder);
    database.admin().createTable(TableSchema.of("t", FamilySchema.of("f")), List.of(Bytes.of("m")));
  }

  @Test
  void aFailureInALaterRegionLeavesNothingInAnEarlierOne() {
    assertThatThrownBy(
            () ->
                BulkLoad.run(
                    database,
                    NAME,
                    new Progress(notes::add),
                    load -> {
                      send(load, "a", "f");
                      return send(load, "z", "missing");
                    }))
        .hasMessageContaining("missing");
    assertThat(rows()).isEmpty();
  }

  @Test
  void aSplitDuringTheLoadMakesItStartOver() throws IOException {
    BulkLoad.run(
        database,
        NAME,
        new Progress(notes::add),
        load -> {
          send(load, "a", "f");
          send(load, "c", "f");
          send(load, "z", "f");
          if (notes.isEmpty()) {
            database
                .admin()
                .split(database.admin().regions(NAME).get(0).region(), Optional.of(Bytes.of("b")));
          }
          return true;
        });
    assertThat(notes).singleElement().asString().contains("again");
    assertThat(rows()).containsExactly("a", "c", "z");
  }

  @Test
  void aReadOnlyTableRefusesIt() {
    database.admin().alterTable(NAME, schema -> schema.with("READONLY", "true"));
    assertThatThrownBy(
            () ->
                BulkLoad.run(
                    database, NAME, new Progress(notes::add), load -> send(load, "a", "f")))
        .hasMessageContaining("read only");
  }

  private static boolean send(BulkLoad load, String key, String family) {
    Bytes row = Bytes.of(key);
    PackedRows.write(
        load.next(row), row, List.of(new Mapping.Column(Bytes.of(family), row).cell(row, row)));
    return true;
  }

  private List<String> rows() {
    try (RowScanner rows = database.table(NAME).scan(Scan.ALL)) {
      return rows.stream().map(row -> row.key().toText()).toList();
    }
  }
}
