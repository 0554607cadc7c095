package basalt.simulation;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.admin.Admin;
import basalt.client.Basalt;
import basalt.simulation.cluster.FaultInjector;
import basalt.simulation.cluster.SimulatedCluster;
import basalt.simulation.schedule.SeededScheduler;
import basalt.simulation.work.AppendWorkload;
import basalt.simulation.work.BankWorkload;
import basalt.simulation.work.IndexWorkload;
import basalt.simulation.work.NamespaceMarks;
import basalt.simulation.work.RegisterWorkload;
import basalt.simulation.work.ReplicationWorkload;
import basalt.simulation.work.SeatWorkload;
import basalt.simulation.work.SnapshotWorkload;
import basalt.simulation.work.StreamWorkload;
import basalt.simulation.work.Workload;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** One seed's simulation: a cluster starts, works through faults, settles, and is checked. */
final class SeedRun {
  private static final Duration FAULT_TIME = Duration.ofSeconds(8);
  private static final Duration SETTLING_TIME = Duration.ofMinutes(2);

  /** Longer than any message is under way. */
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(6);

  private final SeededScheduler scheduler;
  private final RandomGenerator random;
  private final NamespaceMarks marks = new NamespaceMarks();
  private SimulatedCluster cluster;
  private boolean isWorking = true;
  private int workingClients;
  private long steps;

  private SeedRun(long seed) {
    scheduler = new SeededScheduler(seed);
    random = scheduler.random();
  }

  static SeedResult of(long seed) {
    SeedRun run = new SeedRun(seed);
    run.scheduler.run(run::simulate);
    return new SeedResult(
        seed,
        run.scheduler.trace(),
        run.cluster == null ? Map.of() : run.cluster.faults().counts(),
        run.steps,
        run.scheduler.failure());
  }

  private void simulate() {
    cluster = new SimulatedCluster(scheduler);
    Workload workload =
        switch (Integer.getInteger("simulation.work", random.nextInt(9))) {
          case 0 -> new SnapshotWorkload(scheduler);
          case 1 -> new IndexWorkload(scheduler, cluster);
          case 2 -> new StreamWorkload(scheduler);
          case 3 -> new ReplicationWorkload(scheduler, cluster, cluster.addSite());
          case 4 -> new AppendWorkload(scheduler);
          case 5 -> new BankWorkload(scheduler);
          case 6 -> new SeatWorkload(scheduler);
          default -> new RegisterWorkload(scheduler);
        };
    scheduler.trace().add(workload.getClass().getSimpleName());
    await("the nodes start", this::startAll);
    Database database = Basalt.over(cluster.connect());
    workload.prepare(database);
    startClients(workload);
    new FaultInjector(cluster).runFor(FAULT_TIME);

    scheduler.trace().add("faults stop");
    isWorking = false;
    await(
        "all nodes are ready and the clients' calls end", () -> startAll() && workingClients == 0);
    scheduler.sleep(QUIET_NANOS);
    await("all nodes are still ready", this::startAll);
    workload.check(database);
    marks.check(database.admin());
    for (SimulatedCluster site : cluster.sites()) {
      FolderChecks folder = new FolderChecks(scheduler, site);
      folder.requireNoDamage(SETTLING_TIME);
      folder.requireNoGarbage(Basalt.over(site.connect()).admin(), SETTLING_TIME);
      site.stopAll();
      await("the nodes stop", () -> !site.isRunning());
    }
  }

  private boolean startAll() {
    return cluster.sites().stream()
        .map(SimulatedCluster::startAll)
        .reduce(true, Boolean::logicalAnd);
  }

  private void startClients(Workload workload) {
    long longestPauseNanos = TimeUnit.MILLISECONDS.toNanos(20 << random.nextInt(3));
    for (int i = random.nextInt(2, 5); i > 0; i--) {
      startClient("client" + i, longestPauseNanos, () -> workload.client(cluster.connect()));
    }
    startClient(
        "admin",
        5 * longestPauseNanos,
        () -> {
          Database database = Basalt.over(cluster.connect());
          return () -> workload.administer(database);
        });
    startClient(
        "marker",
        10 * longestPauseNanos,
        () -> {
          Admin admin = Basalt.over(cluster.connect()).admin();
          return () -> marks.add(admin);
        });
    if (random.nextInt(3) == 0) {
      // Open transactions make all regions number their writes otherwise, and keep more versions.
      startClient("idler", 10 * longestPauseNanos, () -> Basalt.over(cluster.connect())::begin);
    }
  }

  private void startClient(String host, long longestPauseNanos, Supplier<Runnable> connect) {
    workingClients++;
    scheduler
        .newProcess(host)
        .start(
            host,
            () -> {
              for (Runnable step = connect.get(); isWorking; ) {
                attempt(step);
                // Half of the steps follow at once, so that they meet what the last one began.
                scheduler.sleep(random.nextBoolean() ? 0 : random.nextLong(longestPauseNanos));
              }
              workingClients--;
            });
  }

  private void attempt(Runnable step) {
    try {
      step.run();
      steps += isWorking ? 1 : 0;
    } catch (BasaltException e) {
      scheduler.trace().add(scheduler.process() + " is told " + e.code() + ": " + e.getMessage());
      if (SimulatedCluster.isBug(e)) {
        throw e;
      }
    }
  }

  private void await(String what, BooleanSupplier condition) {
    if (!scheduler.await(SETTLING_TIME, condition)) {
      throw new AssertionError("Waited in vain until " + what);
    }
    scheduler.trace().add(what);
  }
}
