package basalt.api.admin;

import java.util.List;

/** The live servers, and which of them is master. */
public record ClusterMetrics(String clusterId, ServerName master, List<ServerMetrics> servers) {
  public ClusterMetrics {
    servers = List.copyOf(servers);
  }
}
