package basalt.master.placement;

import basalt.api.RegionInfo;
import basalt.api.admin.ServerName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the nodes share, with the same rules as on HDFS for whose file counts. */
final class SimulatedDisk {
  private record Manifest(long epoch, Set<SimulatedNode.Write> writes) {}

  private final Map<Long, Manifest> manifests = new HashMap<>();
  private final Map<ServerName, Map<Long, Set<SimulatedNode.Write>>> logs = new HashMap<>();
  ClusterState catalog = ClusterState.empty("cluster");
  private Object catalogWriter;
  private long catalogNumber;

  /**
   * Returns false if another master has begun this epoch. A file that does not count is no error.
   */
  boolean commit(Object master, long number, ClusterState state) {
    long epoch = state.catalog().epoch();
    if (epoch == catalog.catalog().epoch() && master != catalogWriter) {
      return false;
    }
    if (epoch > catalog.catalog().epoch() || (master == catalogWriter && number > catalogNumber)) {
      catalog = state;
      catalogWriter = master;
      catalogNumber = number;
    }
    return true;
  }

  void create(List<RegionInfo> targets, List<RegionInfo> sources) {
    for (RegionInfo target : targets) {
      Set<SimulatedNode.Write> writes = new HashSet<>();
      sources.forEach(source -> writes.addAll(manifests.get(source.id()).writes()));
      writes.removeIf(write -> !target.range().contains(write.key()));
      manifests.put(target.id(), new Manifest(0, writes));
    }
  }

  Set<SimulatedNode.Write> claim(RegionInfo region, long epoch) {
    Set<SimulatedNode.Write> writes = manifests.get(region.id()).writes();
    publish(region, epoch, writes);
    return writes;
  }

  void publish(RegionInfo region, long epoch, Set<SimulatedNode.Write> writes) {
    if (epoch >= manifests.get(region.id()).epoch()) {
      manifests.put(region.id(), new Manifest(epoch, Set.copyOf(writes)));
    }
  }

  void log(ServerName node, RegionInfo region, SimulatedNode.Write write) {
    logs.computeIfAbsent(node, absent -> new HashMap<>())
        .computeIfAbsent(region.id(), absent -> new HashSet<>())
        .add(write);
  }

  Set<SimulatedNode.Write> logged(ServerName node, RegionInfo region) {
    return logs.getOrDefault(node, Map.of()).getOrDefault(region.id(), Set.of());
  }

  void keepOnlyLogsOf(Set<ServerName> nodes) {
    logs.keySet().retainAll(nodes);
  }
}
