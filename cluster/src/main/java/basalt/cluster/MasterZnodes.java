package basalt.cluster;

import basalt.api.Bytes;
import basalt.server.coordination.TableZnodes;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.api.transaction.CuratorOp;
import org.apache.curator.framework.api.transaction.TransactionOp;
import org.apache.zookeeper.ZooDefs;

/**
 * The znodes that a master writes for clients. Each write checks that the node is still a member,
 * so a former master cannot undo what its successor wrote.
 */
record MasterZnodes(Ensemble ensemble, Supplier<String> memberZnode) implements TableZnodes.Tree {
  @Override
  public List<String> childrenOf(String parent) {
    ensemble.createIfAbsent(parent, Bytes.EMPTY.array());
    if (ensemble.login().guardsZnodes()) {
      // The names of the tables are not for those who have not logged in.
      ensemble.ask(
          () -> ensemble.client().setACL().withACL(ZooDefs.Ids.CREATOR_ALL_ACL).forPath(parent));
    }
    List<String> children = ensemble.childrenOf(parent);
    children.forEach(child -> ensemble.guard(parent + "/" + child));
    return children;
  }

  @Override
  public void put(String znode, Bytes content) {
    if (!ensemble.exists(znode)) {
      asMember(() -> step().create().forPath(znode, content.array()));
    } else if (!Arrays.equals(content.array(), ensemble.read(znode))) {
      asMember(() -> step().setData().forPath(znode, content.array()));
    }
  }

  @Override
  public void delete(String znode) {
    if (ensemble.exists(znode)) {
      asMember(() -> step().delete().forPath(znode));
    }
  }

  private void asMember(Callable<CuratorOp> change) {
    CuratorFramework client = ensemble.client();
    ensemble.ask(
        () ->
            client
                .transaction()
                .forOperations(step().check().forPath(memberZnode.get()), change.call()));
  }

  private TransactionOp step() {
    return ensemble.client().transactionOp();
  }
}
