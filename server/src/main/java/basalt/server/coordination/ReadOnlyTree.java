package basalt.server.coordination;

import basalt.api.Bytes;
import basalt.runtime.Clock;
import basalt.wire.admin.Znodes;
import java.util.List;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.server.DataTree;

/** The embedded ZooKeeper's znodes, which only this process writes, and with no transaction. */
final class ReadOnlyTree implements TableZnodes.Tree {
  private static final List<ACL> READ_ONLY = ZooDefs.Ids.READ_ACL_UNSAFE;

  /** To ZooKeeper an empty list would allow everything. */
  private static final List<ACL> NO_RIGHTS = List.of(new ACL(0, ZooDefs.Ids.ANYONE_ID_UNSAFE));

  private final DataTree tree;

  private interface Change {
    void make() throws KeeperException;
  }

  ReadOnlyTree(DataTree tree) {
    this.tree = tree;
  }

  /** Creates the parents, and takes every right but reading from clients. */
  void seal() {
    put(Znodes.PARENT, Bytes.EMPTY);
    put(Znodes.TABLES, Bytes.EMPTY);
    put(Znodes.NODES, Bytes.EMPTY);
    for (String builtIn : List.of("/", "/zookeeper", "/zookeeper/quota", "/zookeeper/config")) {
      make(() -> tree.setACL(builtIn, READ_ONLY, 0));
    }
    // The names of the tables are not for those who have not logged in.
    make(() -> tree.setACL(Znodes.TABLES, NO_RIGHTS, 0));
  }

  @Override
  public List<String> childrenOf(String path) {
    return List.copyOf(tree.getNode(path).getChildren());
  }

  @Override
  public void put(String path, Bytes content) {
    long millis = Clock.SYSTEM.millis();
    make(
        tree.getNode(path) == null
            ? () -> tree.createNode(path, content.array(), READ_ONLY, 0, -1, 0, millis)
            : () -> tree.setData(path, content.array(), 0, 0, millis));
  }

  @Override
  public void delete(String path) {
    make(() -> tree.deleteNode(path, 0));
  }

  private static void make(Change change) {
    try {
      change.make();
    } catch (KeeperException e) {
      throw new IllegalStateException("Nothing else changes the znodes.", e);
    }
  }
}
