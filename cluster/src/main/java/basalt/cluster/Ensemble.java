package basalt.cluster;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.ACL;

/** A connection to ZooKeeper. Its calls are not retried, and fail as unavailable. */
record Ensemble(CuratorFramework client, String hosts, ZooKeeperLogin login) {
  /** Starts to connect. */
  static Ensemble connect(String hosts, int sessionMillis, int waitMillis, ZooKeeperLogin login) {
    CuratorFramework client =
        CuratorFrameworkFactory.builder()
            .connectString(hosts)
            .zkClientConfig(login.config())
            .aclProvider(
                new ACLProvider() {
                  @Override
                  public List<ACL> getDefaultAcl() {
                    return login.acl();
                  }

                  @Override
                  public List<ACL> getAclForPath(String znode) {
                    return login.acl();
                  }
                })
            .ensembleTracker(false)
            .sessionTimeoutMs(sessionMillis)
            .connectionTimeoutMs(waitMillis)
            .retryPolicy(new RetryNTimes(0, 0))
            .build();
    client.start();
    return new Ensemble(client, hosts, login);
  }

  boolean exists(String znode) {
    return ask(() -> client.checkExists().forPath(znode) != null);
  }

  byte[] read(String znode) {
    return ask(() -> client.getData().forPath(znode));
  }

  List<String> childrenOf(String znode) {
    return ask(() -> client.getChildren().forPath(znode));
  }

  void createIfAbsent(String znode, byte[] content) {
    ask(
        () -> {
          try {
            return client.create().creatingParentsIfNeeded().forPath(znode, content);
          } catch (KeeperException.NodeExistsException e) {
            return znode;
          }
        });
  }

  /** For a znode that the cluster may have made before its nodes logged in. */
  void guard(String znode) {
    if (login.guardsZnodes() && exists(znode)) {
      ask(() -> client.setACL().withACL(login.acl()).forPath(znode));
    }
  }

  <T> T ask(Callable<T> call) {
    try {
      return call.call();
    } catch (Exception e) {
      throw new BasaltException(
          ErrorCode.UNAVAILABLE,
          "A call to ZooKeeper at " + hosts + " failed: " + e.getMessage(),
          e);
    }
  }
}
