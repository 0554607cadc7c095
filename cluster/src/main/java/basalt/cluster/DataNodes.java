package basalt.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.net.NetUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Which DataNodes answer this process. The NameNode offers one that is gone for ten more minutes,
 * and Hadoop's client finds that out anew for each file, by a timeout. Safe for many threads.
 */
final class DataNodes {
  private static final Logger LOG = LoggerFactory.getLogger(DataNodes.class);
  private static final int TIMEOUT_MILLIS = 2000;
  private static final Duration ANSWER_LIFE = Duration.ofSeconds(1);

  /** Hadoop's RPC server answers a stray HTTP request at once, with no login and no log line. */
  private static final byte[] PROBE = "GET /\r\n".getBytes(US_ASCII);

  private final boolean usesHostNames;
  private final AsyncLoadingCache<DatanodeInfo, Boolean> answers;
  private volatile Set<DatanodeInfo> hung = Set.of();

  DataNodes(boolean usesHostNames, Executor executor) {
    this.usesHostNames = usesHostNames;
    answers =
        Caffeine.newBuilder()
            .expireAfterWrite(ANSWER_LIFE)
            .executor(executor)
            .buildAsync(this::probe);
  }

  /** Returns those that were silent when last asked. It is the same object until that changes. */
  Set<DatanodeInfo> hung() {
    return hung;
  }

  /** Returns those that hang or refuse. It waits for one that has only just begun to hang. */
  List<DatanodeInfo> downAmong(Collection<DatanodeInfo> nodes) {
    Set<DatanodeInfo> known = hung;
    Map<DatanodeInfo, Boolean> found =
        answers.getAll(nodes.stream().filter(node -> !known.contains(node)).toList()).join();
    return nodes.stream().filter(node -> !found.getOrDefault(node, false)).toList();
  }

  @SuppressWarnings({"FutureReturnValueIgnored", "CheckReturnValue"}) // A probe notes its result.
  void askInBackground(Collection<DatanodeInfo> nodes) {
    answers.getAll(nodes);
  }

  private boolean probe(DatanodeInfo node) {
    try (Socket socket = new Socket()) {
      socket.connect(NetUtils.createSocketAddr(node.getIpcAddr(usesHostNames)), TIMEOUT_MILLIS);
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.getOutputStream().write(PROBE);
      socket.getInputStream().readAllBytes();
      note(node, false);
      return true;
    } catch (IOException e) {
      note(node, e instanceof SocketTimeoutException);
      return false;
    }
  }

  private synchronized void note(DatanodeInfo node, boolean hangs) {
    if (hangs == hung.contains(node)) {
      return;
    }
    Set<DatanodeInfo> changed = new HashSet<>(hung);
    if (hangs) {
      changed.add(node);
      LOG.warn("DataNode {} does not answer. It is left out until it does.", node.getXferAddr());
    } else {
      changed.remove(node);
      LOG.info("DataNode {} no longer hangs.", node.getXferAddr());
    }
    hung = Set.copyOf(changed);
  }
}
