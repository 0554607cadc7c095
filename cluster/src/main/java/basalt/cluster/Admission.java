package basalt.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.runtime.NodeRuntime;
import basalt.wire.admin.Znodes;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.data.Stat;

/** Keeps a node out of an ensemble that has other data, or nodes that it cannot work with. */
record Admission(Ensemble ensemble, String clusterId, ClusterVersion version, NodeRuntime runtime) {
  private static final String ENSEMBLE_ID = Znodes.PARENT + "/basalt-ensemble";
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** Comes before the folder is claimed. Returns what tells this ensemble from any other. */
  String check() {
    if (ensemble.exists(Znodes.CLUSTER_ID)) {
      checkClusterId();
    }
    if (ensemble.exists(Member.PARENT)) {
      incompatibleMembers().forEach(this::refuseIfRunning);
    }
    ensemble.createIfAbsent(ENSEMBLE_ID, runtime.random().uniqueName().getBytes(UTF_8));
    return new String(ensemble.read(ENSEMBLE_ID), UTF_8);
  }

  /** Comes before the node's znode is made. */
  void claimEnsemble() {
    ensemble.createIfAbsent(Znodes.CLUSTER_ID, Znodes.clusterId(clusterId).array());
    checkClusterId();
    List.of(Znodes.PARENT, Member.PARENT, ENSEMBLE_ID).forEach(ensemble::guard);
  }

  /** Comes after it, since two nodes can have started together. */
  void confirm() {
    for (Member other : incompatibleMembers()) {
      throw refusal(other);
    }
    byte[] id = Znodes.clusterId(clusterId).array();
    ensemble.ask(() -> ensemble.client().setData().forPath(Znodes.CLUSTER_ID, id));
  }

  /** Refuses an ensemble that another cluster uses, or that an HBase does. */
  private void checkClusterId() {
    if (!Znodes.isClusterId(ensemble.read(Znodes.CLUSTER_ID), clusterId)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The ZooKeeper at %s belongs to a cluster with other data. Check --data. If that cluster"
              + " is gone for good, delete the znode %s.",
          ensemble.hosts(), Znodes.PARENT);
    }
  }

  private List<Member> incompatibleMembers() {
    return Member.parse(ensemble.childrenOf(Member.PARENT)).stream()
        .filter(member -> !version.worksWith(member.version()))
        .toList();
  }

  /** The znode of a killed node stays until its session expires, but gets no more heartbeats. */
  private void refuseIfRunning(Member other) {
    Optional<Integer> first = heartbeatsOf(other);
    for (Optional<Integer> now = first; now.isPresent(); now = heartbeatsOf(other)) {
      if (!now.equals(first)) {
        throw refusal(other);
      }
      runtime.clock().pause(POLL_NANOS);
    }
  }

  private Optional<Integer> heartbeatsOf(Member member) {
    String znode = Member.PARENT + "/" + member.znode();
    return ensemble
        .ask(() -> Optional.ofNullable(ensemble.client().checkExists().forPath(znode)))
        .map(Stat::getVersion);
  }

  private BasaltException refusal(Member other) {
    return ErrorCode.INVALID_ARGUMENT.exception(
        "Node %s runs a version of Basalt that cannot work with this one: its cluster version is"
            + " %d, and this node's is %d. To upgrade, stop every node, then start them all with"
            + " the newer Basalt.",
        other.name().address(), other.version().number(), version.number());
  }
}
