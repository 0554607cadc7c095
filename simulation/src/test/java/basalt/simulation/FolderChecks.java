package basalt.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.ServerName;
import basalt.api.admin.TableStatus;
import basalt.server.Verification;
import basalt.server.catalog.LogFolders;
import basalt.simulation.cluster.SimulatedCluster;
import basalt.simulation.schedule.SeededScheduler;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What must hold of the data folder once faults have stopped. */
record FolderChecks(SeededScheduler scheduler, SimulatedCluster cluster) {
  void requireNoDamage(Duration patience) {
    assertThat(scheduler.await(patience, this::verify)).as("a verification ends").isTrue();
  }

  /** Returns false if it must start again, as when a file is compacted away while it is read. */
  private boolean verify() {
    try {
      assertThat(Verification.run(cluster.disk(), files -> {}).damage()).isEmpty();
      return true;
    } catch (IOException | BasaltException e) {
      BasaltException failure = BasaltException.from(e);
      if (!failure.code().isRetriable()) {
        throw failure;
      }
      return false;
    }
  }

  /** Deletes every table and snapshot. Their files, and dead nodes' logs, must then go unasked. */
  void requireNoGarbage(Admin admin, Duration patience) {
    admin.snapshots().forEach(snapshot -> admin.deleteSnapshot(snapshot.name()));
    for (TableStatus table : admin.tables()) {
      if (!table.name().equals(TableName.META)) {
        if (table.enabled()) {
          admin.disableTable(table.name());
        }
        admin.deleteTable(table.name());
      }
    }
    scheduler.await(patience, () -> garbage().isEmpty());
    assertThat(garbage()).as("garbage").isEmpty();
  }

  private List<String> garbage() {
    List<String> kept =
        new ArrayList<>(List.of("catalog/", "marks/catalog/", "data/hbase/commits/"));
    for (ServerName node : cluster.liveNodes()) {
      kept.add(LogFolders.of(node) + "/");
      kept.add("marks/" + LogFolders.of(node) + "/");
    }
    return cluster.folder().files().stream()
        .filter(path -> kept.stream().noneMatch(path::startsWith))
        .toList();
  }
}
