package basalt.server.control;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Mutation;
import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.ServerName;
import basalt.master.Catalog;
import basalt.server.catalog.CatalogStore;
import basalt.server.settings.Settings;
import basalt.storage.Engine;
import basalt.storage.io.Disk;
import basalt.storage.io.ManualClock;
import basalt.storage.log.Commit;
import basalt.storage.read.Step;
import basalt.storage.region.RegionRead;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** A master and its engine on a simulated disk, with plain ways to write and read cells. */
final class TestNode implements AutoCloseable {
  final ManualClock clock = new ManualClock();
  final Master admin;

  private final Engine engine;

  TestNode(Disk disk) throws IOException {
    CatalogStore store = new CatalogStore(disk);
    Catalog catalog = Master.beginEpoch(store);
    Janitor janitor = new Janitor(clock, Long.MAX_VALUE);
    Settings settings = Settings.of(Map.of("log.segment.size", "16kb"));
    engine =
        Engine.open(disk, clock, settings.storage(), Master.specs(catalog), janitor::filesChanged);
    admin = new Master(store, catalog, engine, janitor, new ServerName("localhost", 0, 1), clock);
  }

  List<RegionInfo> regions(TableName table) {
    return admin.regions(table).stream().map(RegionLocation::region).toList();
  }

  RegionInfo regionOf(TableName table, String row) {
    return regions(table).stream()
        .filter(region -> region.range().contains(Bytes.of(row)))
        .findFirst()
        .orElseThrow();
  }

  void put(TableName table, String row, String family, String value) {
    Write write = Write.of(Mutation.put(Bytes.of(row)).value(family, "q", Bytes.of(value)).build());
    Commit commit = new Commit();
    CompletableFuture<BasaltException> failure = new CompletableFuture<>();
    try {
      admin.directory().find(regionOf(table, row).name()).write(write, Nonce.NONE, commit, true);
    } finally {
      engine.finish(commit, failure::complete);
    }
    if (failure.join() != null) {
      throw failure.join();
    }
  }

  /** Returns the newest values of a table, keyed {@code row/family}. */
  SortedMap<String, String> cells(TableName table) {
    SortedMap<String, String> cells = new TreeMap<>();
    for (RegionInfo region : regions(table)) {
      try (RegionRead read =
          admin.directory().find(region.name()).scan(Scan.of(region.range()), true)) {
        for (Step step = read.reader().advance();
            step != Step.END;
            step = read.reader().advance()) {
          if (step == Step.CELL) {
            Cell cell = read.reader().cell().toCell();
            assertThat(cells.put(cell.row() + "/" + cell.family(), cell.value().toText())).isNull();
          }
        }
      }
    }
    return cells;
  }

  @Override
  public void close() {
    admin.close();
    try {
      engine.close();
    } catch (IOException | BasaltException expectedOnADeadDisk) {
      return;
    }
  }
}
