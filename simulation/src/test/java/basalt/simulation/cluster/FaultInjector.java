package basalt.simulation.cluster;

import basalt.simulation.schedule.SeededScheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Strikes nodes and the cluster with the faults that are not {@link Fault#isSmall small}. */
public final class FaultInjector {
  public static final int LARGEST_JUMP_MILLIS = 300_000;

  private final List<SimulatedCluster> sites;
  private final FaultRates faults;
  private final Network network;
  private final SeededScheduler scheduler;
  private final RandomGenerator random;

  public FaultInjector(SimulatedCluster cluster) {
    sites = cluster.sites;
    faults = cluster.faults;
    network = cluster.network;
    scheduler = cluster.scheduler;
    random = scheduler.random();
  }

  /** Lets faults of all kinds happen for so long, and then mends all that it can at once. */
  public void runFor(Duration duration) {
    List<Fault> kinds = faults.largeKinds();
    long longestGapNanos = TimeUnit.MILLISECONDS.toNanos(150 << random.nextInt(4));
    faults.setOn(true);
    for (long end = scheduler.nanos() + duration.toNanos(); scheduler.nanos() < end; ) {
      scheduler.sleep(random.nextLong(longestGapNanos));
      SimulatedCluster cluster = sites.size() == 1 ? sites.get(0) : pick(sites);
      Machine machine = random.nextInt(4) == 0 ? cluster.master() : pick(cluster.machines);
      if (!machine.isRunning()) {
        machine.start();
      } else if (!kinds.isEmpty()) {
        Fault fault = pick(kinds);
        // It stops all work for seconds.
        if (fault != Fault.CLUSTER_POWER_CUT || random.nextInt(6) == 0) {
          aim(fault, cluster, machine);
        }
      }
    }
    faults.setOn(false);
    network.mend();
    for (SimulatedCluster cluster : sites) {
      cluster.folder.removeLimit();
      cluster.machines.forEach(machine -> machine.setClockOffset(0));
    }
  }

  /** A node is idle most of the time, so most faults wait until it is in the middle of work. */
  private void aim(Fault fault, SimulatedCluster cluster, Machine machine) {
    Runnable strike =
        () -> {
          if (faults.isOn() && machine.isRunning()) {
            faults.count(fault, machine.host());
            strike(fault, cluster, machine);
          }
        };
    switch (random.nextInt(4)) {
      case 0 -> strike.run();
      case 1 -> machine.process().afterSteps(random.nextInt(1000), strike);
      default -> machine.disk().afterChanges(random.nextInt(12), strike);
    }
  }

  private void strike(Fault fault, SimulatedCluster cluster, Machine machine) {
    long timeout = cluster.sessions.timeoutNanos;
    long nanos = random.nextLong(3 * timeout >> random.nextInt(3));
    switch (fault) {
      case POWER_CUT -> cutPower(machine, nanos);
      case CLUSTER_POWER_CUT ->
          cluster.machines.forEach(each -> cutPower(each, random.nextLong(timeout)));
      case RESTART -> {
        machine.stop(random.nextBoolean());
        startAfter(machine, nanos);
      }
      case PAUSE -> machine.process().pause(nanos);
      case PARTITION -> partition(machine, nanos);
      case EXPIRED_SESSION -> network.cut(machine.host(), Machine.COORDINATOR, timeout + nanos);
      case DISK_OUT_OF_REACH -> network.cut(machine.host(), Machine.DISK, nanos);
      case FULL_DISK -> {
        cluster.folder.leaveRoomFor(random.nextInt(4096));
        scheduler.after(nanos / 2, cluster.folder::removeLimit);
      }
      case CLOCK_JUMP ->
          machine.setClockOffset(
              random.nextInt(-LARGEST_JUMP_MILLIS, LARGEST_JUMP_MILLIS) >> random.nextInt(12));
      default -> throw new IllegalArgumentException(fault.toString());
    }
  }

  private void cutPower(Machine machine, long nanos) {
    machine.losePower();
    startAfter(machine, nanos);
  }

  private void startAfter(Machine machine, long nanos) {
    scheduler.after(
        nanos,
        () -> {
          if (faults.isOn()) {
            machine.start();
          }
        });
  }

  /** Parts the machine, and any others, from the rest. Both sides still reach the disk. */
  private void partition(Machine machine, long nanos) {
    List<String> near = new ArrayList<>(List.of(machine.host()));
    List<String> far = new ArrayList<>();
    Stream.of(
            sites.stream().flatMap(site -> site.machines.stream()).map(Machine::host),
            sites.get(0).clientHosts.stream(),
            Stream.of(Machine.COORDINATOR))
        .flatMap(hosts -> hosts)
        .forEach(host -> (random.nextInt(3) == 0 ? near : far).add(host));
    int directions = random.nextInt(4);
    for (String one : near) {
      for (String other : far) {
        network.cut(one, other, directions == 0 ? 0 : nanos);
        network.cut(other, one, directions == 1 ? 0 : nanos);
      }
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
