package basalt.server.monitor;

import basalt.api.Bytes;
import basalt.api.admin.Activity;
import basalt.api.admin.Activity.Backup.Kind;
import basalt.runtime.Clock;
import basalt.storage.bulk.Definitions;
import basalt.storage.bulk.SnapshotImage;
import basalt.storage.io.Decoder;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Works out what backups and restores are doing from their calls to the master, which is all that
 * the database knows of them. Safe for many threads.
 */
final class BackupCalls {
  private static final int KEPT_COPIES = 100;
  private static final int KEPT_USERS = 20;

  /** Other commands read the definitions once or twice, and a continuous backup each second. */
  private static final int ROUNDS_OF_CONTINUOUS = 5;

  private static final long MAX_ROUND_NANOS = TimeUnit.SECONDS.toNanos(3);

  private record Key(String user, String snapshot, boolean isRestore) {}

  private final class Job {
    final String user;
    final String snapshot;
    final String table;
    final long startNanos = clock.nanos();
    long lastNanos = startNanos;
    Kind kind;
    long totalBytes;
    long copiedBytes;

    /** What its later calls name: files for a backup, and a placeholder for a restore. */
    Set<String> names = Set.of();

    Job(Kind kind, String user, String snapshot, String table) {
      this.kind = kind;
      this.user = user;
      this.snapshot = snapshot;
      this.table = table;
    }
  }

  /** One user's readings of the definitions. */
  private final class Rounds {
    final Job job;
    int inRow;

    Rounds(String user) {
      job = new Job(Kind.CONTINUOUS, user, "", "");
    }

    void add() {
      long nowNanos = clock.nanos();
      boolean isBroken = !isContinuous() && nowNanos - job.lastNanos > MAX_ROUND_NANOS;
      inRow = isBroken ? 1 : Math.min(ROUNDS_OF_CONTINUOUS, inRow + 1);
      job.lastNanos = nowNanos;
    }

    boolean isContinuous() {
      return inRow == ROUNDS_OF_CONTINUOUS;
    }
  }

  private final Clock clock;

  // Guarded by this.
  private final Latest<Key, Job> copies = new Latest<>(KEPT_COPIES);
  private final Latest<String, Rounds> rounds = new Latest<>(KEPT_USERS);

  BackupCalls(Clock clock) {
    this.clock = clock;
  }

  /** Takes a step that has succeeded. */
  synchronized void add(String user, String step, Bytes request, Bytes answer) {
    Decoder in = new Decoder(request.array());
    switch (step) {
      case Definitions.READ -> rounds.of(user, () -> new Rounds(user)).add();
      case SnapshotImage.DESCRIBE ->
          described(user, SnapshotImage.read(new Decoder(answer.array())));
      case SnapshotImage.READ -> copied(user, in.getText(), answer.length());
      case SnapshotImage.BEGIN ->
          // No placeholder means that the database has the snapshot already.
          begin(answer.isEmpty() ? Kind.RESTORED : Kind.RESTORING, user, SnapshotImage.read(in))
                  .names =
              Set.of(answer.toText());
      case SnapshotImage.WRITE -> written(user, in);
      case SnapshotImage.FINISH -> {
        Job job = jobOf(Kind.RESTORED, user, SnapshotImage.read(in));
        job.kind = Kind.RESTORED;
        job.lastNanos = clock.nanos();
      }
      default -> {}
    }
  }

  private void described(String user, SnapshotImage image) {
    // A restore that finds its snapshot there asks for this too, to compare.
    boolean isOfRestore =
        copies.values().stream()
            .anyMatch(
                job ->
                    job.kind == Kind.RESTORED
                        && job.names.contains("")
                        && job.snapshot.equals(image.snapshot())
                        && clock.nanos() - job.lastNanos < MAX_ROUND_NANOS);
    if (!isOfRestore) {
      begin(Kind.COPY, user, image).names =
          image.files().stream().map(SnapshotImage.File::path).collect(Collectors.toSet());
    }
  }

  private void written(String user, Decoder in) {
    String placeholder = in.getText();
    in.getSize(); // The file's index,
    in.getVarint(); // its size,
    in.getVarint(); // and the chunk's offset.
    copied(user, placeholder, in.getSize());
  }

  /** Snapshots share files, so it counts for the latest job that fits. */
  private void copied(String user, String name, long bytes) {
    copies.values().stream()
        .filter(job -> job.user.equals(user) && job.names.contains(name))
        .reduce((earlier, later) -> later)
        .ifPresent(
            job -> {
              job.copiedBytes += bytes;
              job.lastNanos = clock.nanos();
            });
  }

  private Job begin(Kind kind, String user, SnapshotImage image) {
    copies.remove(new Key(user, image.snapshot(), kind != Kind.COPY));
    return jobOf(kind, user, image);
  }

  private Job jobOf(Kind kind, String user, SnapshotImage image) {
    Job job =
        copies.of(
            new Key(user, image.snapshot(), kind != Kind.COPY),
            () -> new Job(kind, user, image.snapshot(), image.table().toString()));
    job.totalBytes = image.files().stream().mapToLong(SnapshotImage.File::sizeBytes).sum();
    return job;
  }

  synchronized List<Activity.Backup> list() {
    long nowNanos = clock.nanos();
    return Stream.concat(
            rounds.values().stream().filter(Rounds::isContinuous).map(one -> one.job),
            copies.values().stream())
        .map(
            job ->
                new Activity.Backup(
                    job.kind,
                    job.user,
                    job.snapshot,
                    job.table,
                    job.totalBytes,
                    job.copiedBytes,
                    TimeUnit.NANOSECONDS.toMillis(nowNanos - job.startNanos),
                    TimeUnit.NANOSECONDS.toMillis(nowNanos - job.lastNanos)))
        .toList();
  }
}
