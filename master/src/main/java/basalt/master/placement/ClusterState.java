package basalt.master.placement;

import basalt.api.Nonce;
import basalt.api.admin.ServerName;
import basalt.master.Catalog;
import basalt.master.TableEntry;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All that a master keeps durable. Immutable.
 *
 * @param placements one for each region of each table
 * @param decommissioned live nodes that are to be given no region
 * @param recentChanges the nonces of the last changes, by which any master knows a resent one
 */
public record ClusterState(
    Catalog catalog,
    Placements placements,
    Set<ServerName> decommissioned,
    List<Nonce> recentChanges) {
  private static final int REMEMBERED_CHANGES = 128;

  public ClusterState {
    decommissioned = Set.copyOf(decommissioned);
    recentChanges = List.copyOf(recentChanges);
  }

  public static ClusterState empty(String clusterId) {
    return new ClusterState(Catalog.empty(clusterId), Placements.NONE, Set.of(), List.of());
  }

  public ClusterState with(Catalog changed) {
    return new ClusterState(changed, placements, decommissioned, recentChanges);
  }

  ClusterState with(Placements changed) {
    return new ClusterState(catalog, changed, decommissioned, recentChanges);
  }

  ClusterState withDecommissioned(Set<ServerName> nodes) {
    return new ClusterState(catalog, placements, nodes, recentChanges);
  }

  ClusterState remembering(Nonce nonce) {
    if (nonce.equals(Nonce.NONE)) {
      return this;
    }
    List<Nonce> nonces =
        Stream.concat(Stream.of(nonce), recentChanges.stream()).limit(REMEMBERED_CHANGES).toList();
    return new ClusterState(catalog, placements, decommissioned, nonces);
  }

  /** Returns the tables that another state lacks, or has in another form. */
  public List<TableEntry> tablesUnlike(ClusterState other) {
    return catalog.tables().values().stream()
        .filter(table -> !table.equals(other.catalog.tables().get(table.name())))
        .toList();
  }
}
