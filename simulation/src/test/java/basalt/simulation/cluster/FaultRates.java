package basalt.simulation.cluster;

import basalt.simulation.schedule.SeededScheduler;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Which faults a seed uses, how often, and how many have struck. Each seed leaves some kinds out,
 * since frequent faults of one kind can hide what another would show.
 */
public final class FaultRates {
  private final SeededScheduler scheduler;
  private final Map<Fault, Integer> oneIn = new EnumMap<>(Fault.class);
  private final Map<Fault, Long> counts = new EnumMap<>(Fault.class);
  private boolean isOn;

  FaultRates(SeededScheduler scheduler) {
    this.scheduler = scheduler;
    for (Fault fault : Fault.values()) {
      if (scheduler.random().nextInt(5) < 3) {
        oneIn.put(fault, 16 << scheduler.random().nextInt(5));
      }
    }
  }

  public void setOn(boolean on) {
    isOn = on;
  }

  boolean isOn() {
    return isOn;
  }

  /** Returns the kinds in use that strike a node or the cluster. */
  List<Fault> largeKinds() {
    return oneIn.keySet().stream().filter(fault -> !fault.isSmall()).toList();
  }

  /** Decides whether a small fault strikes this operation. */
  boolean strikes(Fault fault, Object where) {
    Integer odds = isOn ? oneIn.get(fault) : null;
    if (odds == null || scheduler.random().nextInt(odds) != 0) {
      return false;
    }
    count(fault, where);
    return true;
  }

  void count(Fault fault, Object where) {
    counts.merge(fault, 1L, Long::sum);
    scheduler.trace().add(fault + " " + where);
  }

  public Map<Fault, Long> counts() {
    return counts;
  }
}
