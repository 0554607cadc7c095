package basalt.transfer.backup;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.access.AccessControl;
import basalt.api.access.Action;
import basalt.api.access.Grant;
import basalt.api.access.Scope;
import basalt.api.schema.ChangeStream;
import basalt.runtime.Clock;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import basalt.storage.bulk.Definitions;
import basalt.storage.io.Disk;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Backs tables up as they change, so that any moment can be restored. Each round reads the tables'
 * changes, then the definitions, and only then counts those changes as covered. It can be killed at
 * any point, and goes on from the folder's {@link History}.
 */
public final class ContinuousBackup {
  public static final String CHANGES = "changes saved";

  private static final Duration USUAL_KEEP = Duration.ofDays(7);

  /** A change of definitions is dated to within this. */
  private static final Duration ROUND = Duration.ofSeconds(1);

  /** Once only copies are left to wait for. */
  private static final Duration LAST_ROUNDS = Duration.ofMillis(50);

  private static final Duration MAX_EXPIRY_INTERVAL = Duration.ofHours(1);
  private static final Duration REMINDER_INTERVAL = Duration.ofMinutes(10);
  private static final long MAX_BUFFERED_BYTES = 32 << 20;

  /** These come of a table that is dropped or disabled just then, as the next round will see. */
  private static final Set<ErrorCode> RACES =
      Set.of(ErrorCode.TABLE_NOT_FOUND, ErrorCode.TABLE_NOT_ENABLED, ErrorCode.SNAPSHOT_FAILED);

  /**
   * What to back up, and how.
   *
   * @param tables none for the whole database
   * @param keep how far back to reach. If empty, as before, or at first a week.
   * @param interval how often to commit
   * @param until if given, it ends once it covers this moment
   */
  public record Plan(
      Set<TableName> tables, Optional<Duration> keep, Duration interval, Optional<Instant> until) {
    private String subject() {
      return "a continuous backup of "
          + (tables.isEmpty()
              ? "the whole database"
              : tables.stream().sorted().map(TableName::toString).collect(Collectors.joining(",")));
    }
  }

  private interface Step {
    void take(TableBackup table) throws IOException;
  }

  private final BackupRun run;
  private final Plan plan;
  private final Lane copier;
  private final SortedMap<TableName, TableBackup> tables = new TreeMap<>();
  private final Counts counts = new Counts().add(CHANGES, 0);

  /** When each was last told of. */
  private final Map<String, Long> problems = new HashMap<>();

  /** The tables of the last sighting. */
  private Set<TableName> present = Set.of();

  private @Nullable BasaltException gap;
  private boolean isCommitDue;
  private boolean isDatabaseAway;
  private long committedNanos = Clock.SYSTEM.nanos();
  private OptionalLong expiredNanos = OptionalLong.empty();

  private ContinuousBackup(BackupRun run, Plan plan, Lane copier) {
    this.run = run;
    this.plan = plan;
    this.copier = copier;
  }

  /**
   * Runs until the plan's end, or until the thread is interrupted. With no end it reports failures
   * of the database, and tries again. With one it throws them, and at last CHANGES_GONE if it has
   * left a gap.
   */
  public static Counts run(Database database, Disk disk, Plan plan, Progress progress)
      throws IOException {
    String cluster = Sighting.of(database, plan.tables).cluster();
    requireAllFamilies(database);
    if (!new HistoryFolder(disk).exists()) {
      // Later a table may be dropped, and come back.
      plan.tables.forEach(database.admin()::table);
    }
    BackupRun run =
        new BackupRun(database, disk, progress, cluster, plan.subject(), plan.keep, USUAL_KEEP);
    Lane copier = NodeRuntime.system().scheduler().lane("backup", 1);
    try {
      return new ContinuousBackup(run, plan, copier).run();
    } finally {
      copier.closeWithin(ROUND);
    }
  }

  /** A stream leaves out the families that its reader may not read, and does not say so. */
  private static void requireAllFamilies(Database database) {
    AccessControl access = database.admin().access();
    Optional<String> user = access.user();
    if (user.isPresent()
        && !access.holds(new Grant(user.get(), Scope.GLOBAL, Set.of(Action.READ)))) {
      throw ErrorCode.ACCESS_DENIED.exception(
          "A continuous backup takes global R as well as A, and user '%s' lacks it.", user.get());
    }
  }

  private Counts run() throws IOException {
    run.history().chains().forEach(chain -> table(chain.table()).resume(chain));
    long endMillis = plan.until.map(Instant::toEpochMilli).orElse(Long.MAX_VALUE);
    while (!Thread.currentThread().isInterrupted()) {
      if (look()) {
        if (isCommitDue || ChainWriter.hasPassed(plan.interval, committedNanos)) {
          commit();
        }
        beginBases();
        if (run.history().seenMillis() >= endMillis && hasReached(endMillis)) {
          return finish();
        }
      }
      long seenMillis = run.history().seenMillis();
      Clock.SYSTEM.pause((seenMillis >= endMillis ? LAST_ROUNDS : ROUND).toNanos());
      follow(seenMillis);
    }
    return counts;
  }

  private Counts finish() throws IOException {
    commit();
    if (gap != null) {
      throw gap;
    }
    return counts.addAll(run.copied());
  }

  private TableBackup table(TableName name) {
    return tables.computeIfAbsent(name, any -> new TableBackup(run, name));
  }

  /** Reads the definitions, and fits each table's backup to them. Returns false if it cannot. */
  private boolean look() throws IOException {
    Sighting sighting;
    try {
      sighting = sightWithStreams();
    } catch (BasaltException e) {
      if (!e.code().isRetriable() && e.code() != ErrorCode.DEADLINE_EXCEEDED) {
        throw e;
      }
      isDatabaseAway = true;
      report("The database does not answer. ", e);
      return false;
    }
    if (isDatabaseAway) {
      isDatabaseAway = false;
      problems.clear();
      run.progress.note("The database answers again.");
    }
    int versions = run.history().versions().size();
    long millis = run.note(sighting);
    isCommitDue |= run.history().versions().size() > versions;
    present =
        sighting.definitions().tables().stream()
            .map(Definitions.Entry::name)
            .collect(Collectors.toSet());
    for (TableName name : List.copyOf(tables.keySet())) {
      attempt(name, table -> isCommitDue |= table.finishBases());
      if (!present.contains(name)) {
        table(name).leave();
      }
    }
    for (Definitions.Entry entry : sighting.definitions().tables()) {
      attempt(entry.name(), table -> table.adopt(entry, millis));
    }
    return true;
  }

  private void beginBases() throws IOException {
    // Expiry waits until no copy is under way, so further ones must not keep it waiting.
    boolean mayAdd = !isCopying();
    for (TableName name : present) {
      attempt(name, table -> table.beginBase(run.history().seenMillis(), mayAdd, copier));
    }
  }

  private Sighting sightWithStreams() throws IOException {
    Sighting sighting = Sighting.of(run.database, plan.tables);
    if (!sighting.cluster().equals(run.history().cluster())) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Another database answers now. Back it up to another folder.");
    }
    requireAllFamilies(run.database);
    boolean isAltered = false;
    for (Definitions.Entry entry : sighting.definitions().tables()) {
      if (entry.isEnabled() && ChangeStream.retentionOf(entry.schema()) == 0) {
        attempt(entry.name(), TableBackup::turnStreamOn);
        isAltered = true;
      }
    }
    return isAltered ? Sighting.of(run.database, plan.tables) : sighting;
  }

  private void follow(long millis) throws IOException {
    long bufferedBytes = 0;
    for (TableName name : present) {
      attempt(name, table -> counts.add(CHANGES, table.follow(millis)));
      if (bufferedBytes + table(name).bufferedBytes() > MAX_BUFFERED_BYTES) {
        table(name).flush();
      }
      bufferedBytes += table(name).bufferedBytes();
    }
  }

  /** One table's failure does not hold up the others. */
  private void attempt(TableName name, Step step) throws IOException {
    try {
      step.take(table(name));
    } catch (BasaltException e) {
      if (e.code() == ErrorCode.CHANGES_GONE) {
        gap = e;
        if (plan.until.isEmpty()) {
          run.progress.note(e.getMessage());
        }
      } else if (!RACES.contains(e.code())) {
        report("The backup of table " + name + " is held up. ", e);
      }
    }
  }

  private void report(String lead, BasaltException failure) {
    if (plan.until.isPresent() || Thread.currentThread().isInterrupted()) {
      throw new BasaltException(failure.code(), lead + failure.getMessage(), failure);
    }
    problems.values().removeIf(nanos -> ChainWriter.hasPassed(REMINDER_INTERVAL, nanos));
    if (problems.putIfAbsent(lead + failure.code(), Clock.SYSTEM.nanos()) == null) {
      run.progress.note(lead + failure.getMessage());
    }
  }

  private boolean isCopying() {
    return tables.values().stream().anyMatch(TableBackup::isCopying);
  }

  /** Whether every table is covered up to a moment, and no copy is under way. */
  private boolean hasReached(long millis) {
    return !isCopying() && present.stream().allMatch(name -> table(name).hasReached(millis));
  }

  private boolean isExpiryDue() {
    Duration interval =
        Duration.ofMillis(Math.min(MAX_EXPIRY_INTERVAL.toMillis(), run.history().keepMillis() / 4));
    return expiredNanos.stream().allMatch(nanos -> ChainWriter.hasPassed(interval, nanos));
  }

  private void commit() throws IOException {
    List<Chain> chains = new ArrayList<>();
    for (TableBackup table : tables.values()) {
      chains.addAll(table.flush());
    }
    run.commit(chains);
    isCommitDue = false;
    committedNanos = Clock.SYSTEM.nanos();
    // While a table lacks a new base, its old ones are all that there is.
    if (isExpiryDue() && hasReached(0)) {
      Set<Long> inUse =
          tables.values().stream()
              .flatMapToLong(table -> table.currentChain().stream())
              .boxed()
              .collect(Collectors.toSet());
      run.expire(chain -> inUse.contains(chain.id()));
      expiredNanos = OptionalLong.of(Clock.SYSTEM.nanos());
      Set<String> kept = run.history().snapshots();
      tables.values().removeIf(table -> !table.retain(kept));
    }
  }
}
