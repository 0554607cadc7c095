package basalt.master.placement;

import basalt.api.ErrorCode;
import basalt.api.access.Policy;
import basalt.api.admin.ServerName;
import basalt.api.replication.Peer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Everything that one node is to hold. Orders say what should be, not what to do, so it does no
 * harm if some are lost or repeated. A node ignores any that are older than others it has had.
 *
 * @param masterEpoch rises with each master
 * @param version rises with each change under one master
 * @param sequenceFloor the node's writes must take higher numbers, since transactions may have read
 *     its new regions up to here
 */
public record Orders(
    ServerName node,
    long masterEpoch,
    long version,
    List<Assignment> assignments,
    Policy policy,
    List<Peer> peers,
    long sequenceFloor) {
  public Orders {
    assignments = List.copyOf(assignments);
  }

  public static Orders none(ServerName node) {
    return new Orders(node, 0, 0, List.of(), Policy.EMPTY, List.of(), 0);
  }

  public Orders above(long floor) {
    return new Orders(node, masterEpoch, version, assignments, policy, peers, floor);
  }

  /** Returns which of these and newly received orders count. Refuses those of a former master. */
  public Orders orLater(Orders received) {
    if (!received.node.equals(node) || received.masterEpoch < masterEpoch) {
      throw ErrorCode.NOT_MASTER.exception(
          "Node %s follows master %d, and refuses the orders that master %d gave to %s.",
          node, masterEpoch, received.masterEpoch, received.node);
    }
    return received.masterEpoch > masterEpoch || received.version > version ? received : this;
  }

  /**
   * Returns those of the held regions that the node must let go, before it opens any other. They
   * need no flush: their data has moved on, or is deleted.
   */
  public List<Assignment> superseded(Collection<Assignment> held) {
    Map<Long, Long> epochs =
        assignments.stream()
            .collect(Collectors.toMap(wanted -> wanted.region().id(), Assignment::epoch));
    return held.stream()
        .filter(one -> epochs.getOrDefault(one.region().id(), 0L) != one.epoch())
        .toList();
  }
}
