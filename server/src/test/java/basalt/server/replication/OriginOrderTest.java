package basalt.server.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Get;
import basalt.api.Mutation;
import basalt.api.Origin;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.Write;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.server.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes that arrive in any order, and repeatedly, leave a row as their own order would. */
class OriginOrderTest {
  private static final int SEEDS = Integer.getInteger("seeds", 300);
  private static final Bytes FAMILY = Bytes.of("f");
  private static final Selection ALL_VERSIONS = Selection.builder().versions(99).build();

  private record Made(Origin origin, Cell cell) {
    boolean isStamped() {
      return origin.stamped(cell);
    }
  }

  private TestDatabase test;
  private Table table;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    test = new TestDatabase(TestDatabase.Mode.REMOTE, folder);
    table = test.create(TableSchema.of("t", FamilySchema.of("f").with("VERSIONS", "99")));
  }

  @AfterEach
  void close() {
    test.close();
  }

  @Test
  void anyOrderOfArrivalGivesTheOrderOfOrigins() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      Bytes row = Bytes.of("r" + seed);
      List<Made> history = history(random, row);
      List<Made> arrivals = new ArrayList<>(history);
      history.stream().filter(any -> random.nextInt(3) == 0).forEach(arrivals::add);
      Collections.shuffle(arrivals, random);
      for (int from = 0, to; from < arrivals.size(); from = to) {
        to = Math.min(arrivals.size(), from + random.nextInt(1, 12));
        table
            .writeAll(
                arrivals.subList(from, to).stream()
                    .map(made -> made.origin().carrying(List.of(made.cell())))
                    .toList())
            .forEach(BasaltException::await);
        if (random.nextInt(25) == 0) {
          test.admin.flush(test.regions(table));
          test.admin.compact(test.regions(table).get(0), Optional.empty(), true);
        }
      }
      assertThat(table.get(new Get(row, ALL_VERSIONS)).cells())
          .as("seed %d: %s", seed, arrivals)
          .isEqualTo(visible(history));
    }
  }

  /** Stamps are 10 to 12, and the puts that choose their own timestamp take another. */
  private static List<Made> history(Random random, Bytes row) {
    List<Made> history = new ArrayList<>();
    for (int sequence = random.nextInt(3, 16); sequence > 0; sequence--) {
      CellType type =
          random.nextInt(3) > 0 ? CellType.PUT : CellType.values()[random.nextInt(1, 5)];
      boolean isStamped = random.nextInt(4) > 0;
      long millis = random.nextInt(10, 13);
      long own = type == CellType.PUT ? random.nextInt(13, 15) : random.nextInt(8, 14);
      history.add(
          new Made(
              new Origin(List.of(new UUID(0, random.nextInt(3))), millis, sequence, isStamped),
              new Cell(
                  row,
                  FAMILY,
                  type.isFamilyMarker() ? Bytes.EMPTY : Bytes.of("ab".substring(random.nextInt(3))),
                  isStamped ? millis : own,
                  type,
                  type == CellType.PUT ? Bytes.of("v" + sequence) : Bytes.EMPTY)));
    }
    history.sort(
        Comparator.comparing(
            Made::origin,
            Comparator.comparingLong(Origin::millis)
                .thenComparing(origin -> origin.sites().get(0))
                .thenComparingLong(Origin::sequence)));
    return history;
  }

  private static List<Cell> visible(List<Made> history) {
    Map<Cell, Integer> lastPuts = new TreeMap<>(Cell.ORDER_IN_ROW);
    for (int i = 0; i < history.size(); i++) {
      if (history.get(i).cell().type() == CellType.PUT) {
        lastPuts.put(history.get(i).cell(), i);
      }
    }
    List<Cell> cells = new ArrayList<>();
    for (int put : lastPuts.values()) {
      boolean isHidden = false;
      for (int i = 0; i < history.size(); i++) {
        isHidden |= hides(history.get(i), history.get(put), i > put);
      }
      if (!isHidden) {
        cells.add(history.get(put).cell());
      }
    }
    return cells;
  }

  private static boolean hides(Made marker, Made put, boolean isLater) {
    CellType type = marker.cell().type();
    long lead = marker.cell().timestamp() - put.cell().timestamp();
    return type != CellType.PUT
        && (type.isFamilyMarker() || marker.cell().qualifier().equals(put.cell().qualifier()))
        && (lead == 0
            ? isLater || !marker.isStamped() || !put.isStamped()
            : lead > 0 && (type == CellType.DELETE_COLUMN || type == CellType.DELETE_FAMILY));
  }

  private static Write putAt(long millis) {
    Cell cell = new Cell(Bytes.of("r"), FAMILY, FAMILY, millis, CellType.PUT, Bytes.of("theirs"));
    return new Origin(List.of(new UUID(0, 0)), millis, 1, true).carrying(List.of(cell));
  }

  @Test
  void whatIsWrittenAfterAChangeWinsThoughTheOtherClockIsAhead() {
    table.write(putAt(System.currentTimeMillis() + 1500));
    table.write(Mutation.put(Bytes.of("r")).value(FAMILY, FAMILY, Bytes.of("ours")));
    assertThat(table.get(Bytes.of("r")).cells().get(0).value()).isEqualTo(Bytes.of("ours"));
  }

  @Test
  void aChangeFromFarInTheFutureIsPutOff() {
    Write early = putAt(System.currentTimeMillis() + 60_000);
    assertThatThrownBy(() -> table.withTimeout(Duration.ofMillis(300)).write(early))
        .hasMessageContaining("Set the clocks");
    assertThat(table.get(Bytes.of("r")).cells()).isEmpty();
  }
}
