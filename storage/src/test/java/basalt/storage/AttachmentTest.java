package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Get;
import basalt.api.Scan;
import basalt.api.schema.FamilySchema;
import basalt.storage.cell.StoredCell;
import basalt.storage.region.BulkLoadFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class AttachmentTest {
  private static final Bytes F = Bytes.of("f");

  @Test
  void aPowerCutLeavesAllOfItOrNone() throws IOException {
    for (int operations = 0; ; operations++) {
      TestTable table = TestTable.of(FamilySchema.of("f"), FamilySchema.of("g"));
      table.put("a", "f", "q", "old");
      table.disk.losePowerAfter(operations);
      boolean isAcknowledged =
          catchThrowable(
                  () ->
                      attach(
                          table,
                          cell("a", "f", "new"),
                          cell("a", "g", "new"),
                          cell("b", "f", "new")))
              == null;
      boolean wasCut = table.disk.hasLostPower();
      table.cutPower();
      List<String> found = values(table);
      assertThat(found).isIn(List.of("old"), List.of("new", "new", "new"));
      assertThat(isAcknowledged && found.size() == 1)
          .as("lost after %d operations", operations)
          .isFalse();
      table.put("a", "f", "q", "newest");
      assertThat(values(table)).startsWith("newest");
      if (!wasCut) {
        return;
      }
    }
  }

  @Test
  void aDiskThatFailsLeavesNoFamilysFileOpen() throws IOException {
    TestTable table = TestTable.of(FamilySchema.of("f"), FamilySchema.of("g"));
    BulkLoadFiles attachment = aside(table, table.regionOf(Bytes.of("a"))::startAttachment);
    for (Cell cell : List.of(cell("a", "f", "1"), cell("a", "g", "1"))) {
      StoredCell view = new StoredCell();
      view.pointAt(cell);
      attachment.add(view);
    }
    table.disk.losePowerAfter(0);
    assertThatThrownBy(attachment::close).isInstanceOf(IOException.class);
    assertThat(table.disk.openFiles()).noneMatch(path -> path.endsWith(".store"));
  }

  @Test
  void aReadSeesAllItsFamiliesOrNone() throws IOException {
    List<String> families = List.of("a", "b", "c", "d", "e", "f", "g", "h");
    try (TestTable table =
        TestTable.of(families.stream().map(FamilySchema::of).toArray(FamilySchema[]::new))) {
      for (int load = 0; load < 50; load++) {
        String row = "r" + load;
        CompletableFuture<Integer> firstSeen =
            CompletableFuture.supplyAsync(
                () -> {
                  int cells = 0;
                  while (cells == 0) {
                    cells = table.get(Get.of(Bytes.of(row))).size();
                  }
                  return cells;
                },
                task -> new Thread(task).start());
        attach(table, families.stream().map(family -> cell(row, family, "1")).toArray(Cell[]::new));
        assertThat(firstSeen.join()).isEqualTo(families.size());
      }
    }
  }

  @Test
  void cellsOutOfOrderAreRefusedAndLeaveNoFile() throws IOException {
    try (TestTable table = TestTable.of(FamilySchema.of("f"))) {
      assertThatThrownBy(() -> attach(table, cell("b", "f", "1"), cell("a", "f", "2")))
          .hasMessageContaining("out of order");
      assertThat(table.files(".store")).isEmpty();
      assertThat(values(table)).isEmpty();
    }
  }

  @Test
  void aFamilyMarkerAmongTheEmptyColumnHidesOnlyWhatIsOlder() throws IOException {
    Bytes row = Bytes.of("a");
    try (TestTable table = TestTable.of(FamilySchema.of("f").with("VERSIONS", "3"))) {
      attach(
          table,
          new Cell(row, F, Bytes.EMPTY, 9, CellType.PUT, Bytes.of("after")),
          new Cell(row, F, Bytes.EMPTY, 5, CellType.DELETE_FAMILY, Bytes.EMPTY),
          new Cell(row, F, Bytes.EMPTY, 1, CellType.PUT, Bytes.of("before")),
          new Cell(row, F, Bytes.of("q"), 2, CellType.PUT, Bytes.of("before")));
      assertThat(values(table)).containsExactly("after");
    }
  }

  private static void attach(TestTable table, Cell... cells) {
    aside(
        table,
        () -> {
          try (BulkLoadFiles attachment = table.regionOf(cells[0].row()).startAttachment()) {
            for (Cell cell : cells) {
              StoredCell view = new StoredCell();
              view.pointAt(cell);
              attachment.add(view);
            }
            attachment.attach();
            return true;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** On a thread of its own, because it waits for work that only the test's thread runs. */
  private static <T> T aside(TestTable table, Supplier<T> task) {
    CompletableFuture<T> done = CompletableFuture.supplyAsync(task);
    while (!done.isDone()) {
      table.workers.settle();
    }
    return BasaltException.await(done);
  }

  private static Cell cell(String row, String family, String value) {
    return new Cell(
        Bytes.of(row), Bytes.of(family), Bytes.of("q"), Cell.LATEST, CellType.PUT, Bytes.of(value));
  }

  private static List<String> values(TestTable table) {
    return table.scan(Scan.ALL).stream().map(cell -> cell.value().toText()).toList();
  }
}
