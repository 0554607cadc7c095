package basalt.master.placement;

import basalt.api.RegionInfo;
import basalt.api.admin.ServerName;
import java.util.List;
import java.util.stream.Stream;

/**
 * Who owns a region.
 *
 * @param epoch 1 for the first owner, and one more for each later one
 * @param logs former owners whose logs may hold writes that are in no file yet, oldest first
 */
public record Placement(RegionInfo region, ServerName node, long epoch, List<ServerName> logs) {
  public Placement {
    logs = List.copyOf(logs);
  }

  static Placement first(RegionInfo region, ServerName node) {
    return new Placement(region, node, 1, List.of());
  }

  /** The owner has died, with whatever it had not flushed. */
  Placement inheritedBy(ServerName heir) {
    return new Placement(
        region, heir, epoch + 1, Stream.concat(logs.stream(), Stream.of(node)).toList());
  }

  /** The owner has stopped serving it, and has flushed it. */
  Placement handedTo(ServerName destination) {
    return new Placement(region, destination, epoch + 1, List.of());
  }

  Placement withoutLogs() {
    return new Placement(region, node, epoch, List.of());
  }
}
