package basalt.transfer.backup;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.TableName;
import basalt.runtime.Randomness;
import basalt.sql.sequence.Sequences;
import basalt.storage.bulk.Definitions;
import basalt.storage.io.Disk;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Backs up a whole database once: a snapshot of each table, and the definitions. */
public final class DatabaseBackup {
  private static final String SUBJECT = "single backups of the whole database";

  private DatabaseBackup() {}

  /** With a time to keep them, it then deletes the folder's older backups. */
  public static Counts run(Database database, Disk disk, Optional<Duration> keep, Progress progress)
      throws IOException {
    Sighting before = Sighting.of(database, Set.of());
    BackupRun run =
        new BackupRun(database, disk, progress, before.cluster(), SUBJECT, keep, Duration.ZERO);
    // Sequences come last, so that they are past every value in the other tables.
    List<TableName> tables =
        before.definitions().tables().stream()
            .map(Definitions.Entry::name)
            .sorted(Comparator.comparing(Sequences.TABLE::equals))
            .toList();
    Map<TableName, String> uncopied = new HashMap<>();
    try {
      tables.forEach(
          table -> takeSnapshot(run, table).ifPresent(name -> uncopied.put(table, name)));
      Sighting after = Sighting.of(database, Set.of()).only(uncopied::containsKey);
      long millis = run.note(after);
      List<Chain> chains = new ArrayList<>(run.history().chains());
      for (Definitions.Entry table : after.definitions().tables()) {
        Chain.Base base = run.copy(requireNonNull(uncopied.remove(table.name())), millis, 0);
        chains.add(
            Chain.begin(table, Randomness.SYSTEM.uniqueLong(), Optional.empty())
                .with(millis, List.of(base)));
      }
      run.commit(chains);
      run.expire(chain -> false);
      progress.note("Backed up the database as of " + Instant.ofEpochMilli(millis) + ".");
      return new Counts().add("tables", after.definitions().tables().size()).addAll(run.copied());
    } finally {
      uncopied.values().forEach(snapshot -> BackupRun.discard(database.admin(), snapshot));
    }
  }

  /** Returns none if the table has just been dropped. */
  private static Optional<String> takeSnapshot(BackupRun run, TableName table) {
    try {
      return Optional.of(run.takeSnapshot(table));
    } catch (BasaltException e) {
      if (run.database.admin().findTable(table).isPresent()) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
