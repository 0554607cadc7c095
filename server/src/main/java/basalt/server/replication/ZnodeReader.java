package basalt.server.replication;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.wire.admin.ZnodeRegistry;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;

/** Reads HBase's znodes. That is rare, so each read has a session of its own. */
public record ZnodeReader(String quorum) implements ZnodeRegistry.Reader {
  private static final int PATIENCE_MILLIS = 10_000;

  @Override
  @SuppressWarnings("try") // An interruption of the closing is caught like any other.
  public Optional<Bytes> read(String path) {
    CountDownLatch connected = new CountDownLatch(1);
    Watcher watcher =
        event -> {
          if (event.getState() == Watcher.Event.KeeperState.SyncConnected) {
            connected.countDown();
          }
        };
    try (ZooKeeper session = new ZooKeeper(quorum, PATIENCE_MILLIS, watcher)) {
      if (!connected.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
        throw ErrorCode.UNAVAILABLE.exception("No ZooKeeper answers at %s.", quorum);
      }
      return Optional.ofNullable(session.getData(path, false, null)).map(Bytes::wrap);
    } catch (KeeperException.NoNodeException e) {
      return Optional.empty();
    } catch (KeeperException.NoAuthException e) {
      throw ErrorCode.ACCESS_DENIED.exception(
          "ZooKeeper lets only those who log in read %s. Give HBase's master instead.", path);
    } catch (IllegalArgumentException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Cannot read '%s' from '%s': %s. Give ZooKeeper as HOST:PORT,... and the znode as /PATH.",
          path, quorum, e.getMessage());
    } catch (KeeperException | IOException e) {
      throw new BasaltException(
          ErrorCode.UNAVAILABLE, "The ZooKeeper at " + quorum + " failed: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BasaltException(ErrorCode.UNAVAILABLE, "Reading " + path + " was interrupted.", e);
    }
  }
}
