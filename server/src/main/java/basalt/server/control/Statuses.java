package basalt.server.control;

import basalt.api.admin.NodeStatus;
import basalt.api.admin.ServerName;
import basalt.api.index.IndexDefinition;
import basalt.master.Catalog;
import basalt.master.TableEntry;
import basalt.server.coordination.Coordinator;
import basalt.server.node.NodeLink;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Gathers the status of all nodes, as master. */
final class Statuses {
  private Statuses() {}

  static List<NodeStatus> of(
      Catalog catalog, Coordinator coordinator, NodeCaller links, List<String> damage) {
    Map<ServerName, NodeStatus> answers = links.askAll(NodeLink::report);
    return coordinator.nodes().stream()
        .sorted(Comparator.comparing(ServerName::address))
        .map(node -> answers.getOrDefault(node, NodeStatus.silent(node)))
        .map(
            node -> node.name().equals(coordinator.self()) ? asMaster(node, catalog, damage) : node)
        .toList();
  }

  private static NodeStatus asMaster(NodeStatus master, Catalog catalog, List<String> damage) {
    List<NodeStatus.Task> builds = new ArrayList<>();
    List<String> obstacles = new ArrayList<>(damage);
    obstacles.removeAll(master.problems());
    for (TableEntry table : catalog.tables().values()) {
      for (IndexDefinition index : IndexDefinition.of(table.schema())) {
        IndexDefinition.Build build = index.build();
        if (build != null) {
          String subject = "index " + index.name() + " of " + table.name();
          builds.add(
              new NodeStatus.Task(NodeStatus.Task.Kind.INDEX_BUILD, subject, 0, build.progress()));
          if (!build.obstacle().isEmpty()) {
            obstacles.add("The build of " + subject + " is stuck. " + build.obstacle());
          }
        }
      }
    }
    return master.asMaster(builds, obstacles);
  }
}
