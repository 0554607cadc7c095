package basalt.cluster;

import basalt.runtime.Clock;
import basalt.storage.io.Disk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file being written to HDFS, which is given up when one of its DataNodes hangs. Hadoop's client
 * would wait 20 s or more, and cannot tell which of them it is waiting for.
 */
final class HdfsWriter implements Disk.Writer {
  private static final Logger LOG = LoggerFactory.getLogger(HdfsWriter.class);
  private static final long MAX_SEARCH_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(5);

  enum Kind {
    FILE,
    LOG,

    /** A log whose sync waits only for the memory of the replicas. */
    UNSYNCED_LOG
  }

  /** The block being written, and the DataNodes that its bytes pass through. */
  private record Pipeline(
      long fileId,
      ExtendedBlock block,
      List<DatanodeInfo> nodes,
      List<String> storageIds,
      boolean isFirstBlock) {}

  private interface Step {
    void run() throws IOException;
  }

  private final String path;
  private final FSDataOutputStream out;
  private final Kind kind;
  private final DFSClient client;
  private final DataNodes dataNodes;
  private final Executor executor;
  private final long startNanos;
  private final Clock clock;
  private final AtomicBoolean isChecking = new AtomicBoolean();
  private volatile @Nullable Pipeline pipeline;
  private volatile boolean hasLostReplica;
  private volatile boolean couldHaveMoreReplicas;
  private volatile boolean isClosed;

  /** Only the writing thread touches it. */
  private boolean hasFailed;

  /** Only the check touches it. */
  private long nextSearchNanos;

  // Guarded by this.
  private @Nullable Thread caller;
  private @Nullable DatanodeInfo givenUpFor;

  HdfsWriter(
      String path,
      FSDataOutputStream out,
      Kind kind,
      DFSClient client,
      DataNodes dataNodes,
      Executor executor,
      Clock clock) {
    this.clock = clock;
    startNanos = clock.nanos();
    nextSearchNanos = startNanos;
    this.path = path;
    this.out = out;
    this.kind = kind;
    this.client = client;
    this.dataNodes = dataNodes;
    this.executor = executor;
  }

  @Override
  public void append(byte[] bytes, int offset, int length) throws IOException {
    interruptibly(() -> out.write(bytes, offset, length));
  }

  /** A log acknowledges nothing from a pipeline that has shrunk, since a new one may be whole. */
  @Override
  public void sync() throws IOException {
    interruptibly(kind == Kind.UNSYNCED_LOG ? out::hflush : out::hsync);
    if (hasLostReplica && kind != Kind.FILE) {
      throw new Disk.ReplicaLostException("a DataNode of " + path + " has failed");
    }
  }

  /** The end of the last block is synced like any other's, so an hsync would only add to it. */
  @Override
  public void finish() throws IOException {
    interruptibly(out::close);
    isClosed = true;
  }

  @Override
  public boolean lacksReplicas() {
    return hasLostReplica || couldHaveMoreReplicas;
  }

  @Override
  public synchronized int replicas() {
    Pipeline current = pipeline;
    return current == null ? 0 : current.nodes().size() - (givenUpFor == null ? 0 : 1);
  }

  /** After a failure it neither waits for the stream nor repeats that failure. */
  @Override
  public void close() throws IOException {
    try {
      if (!isClosed && !hasFailed) {
        finish();
      }
    } catch (Disk.ReplicaLostException e) {
      // What a log has synced is safe without the close, and what it has not does not count.
      if (kind == Kind.FILE) {
        throw e;
      }
    } finally {
      if (!isClosed) {
        isClosed = true;
        executor.execute(this::release);
      }
    }
  }

  boolean isClosed() {
    return isClosed;
  }

  void onBlock(long fileId, LocatedBlock located, boolean isFirst) {
    pipeline =
        new Pipeline(
            fileId,
            new ExtendedBlock(located.getBlock()),
            List.of(located.getLocations()),
            List.of(located.getStorageIDs()),
            isFirst);
  }

  /** Called for any file's block, before the bytes in flight are sent again. */
  void onPipelineRecovered(ExtendedBlock block, List<DatanodeInfo> nodes, List<String> storageIds) {
    Pipeline old = pipeline;
    if (old != null && old.block().getBlockId() == block.getBlockId()) {
      pipeline = new Pipeline(old.fileId(), old.block(), nodes, storageIds, old.isFirstBlock());
      hasLostReplica = true;
    }
  }

  void checkInBackground() {
    Pipeline current = pipeline;
    // A file of many blocks costs more to write again than to wait for.
    if (current == null || (kind == Kind.FILE && !current.isFirstBlock())) {
      return;
    }
    dataNodes.askInBackground(current.nodes());
    List<DatanodeInfo> hung = current.nodes().stream().filter(dataNodes.hung()::contains).toList();
    if (!hung.isEmpty() && hung.size() < current.nodes().size()) {
      giveUp(hung.get(0));
    } else if (kind != Kind.FILE
        && current.nodes().size() < client.getConf().getDefaultReplication()
        && !isChecking.getAndSet(true)) {
      executor.execute(() -> searchForDataNode(current));
    }
  }

  /** A cluster may have too few for good, so it asks less often as the file ages. */
  private void searchForDataNode(Pipeline current) {
    try {
      long now = clock.nanos();
      if (now - nextSearchNanos >= 0) {
        nextSearchNanos = now + Math.min(MAX_SEARCH_INTERVAL_NANOS, (now - startNanos) / 50);
        couldHaveMoreReplicas = hasFurtherDataNode(current);
      }
    } catch (IOException e) {
      LOG.debug("Cannot ask for another DataNode", e);
    } finally {
      isChecking.set(false);
    }
  }

  /** The NameNode only names them. It changes nothing. */
  private boolean hasFurtherDataNode(Pipeline current) throws IOException {
    List<DatanodeInfo> excluded = new ArrayList<>(current.nodes());
    while (true) {
      LocatedBlock found =
          client
              .getNamenode()
              .getAdditionalDatanode(
                  path,
                  current.fileId(),
                  current.block(),
                  current.nodes().toArray(DatanodeInfo[]::new),
                  current.storageIds().toArray(String[]::new),
                  excluded.toArray(DatanodeInfo[]::new),
                  1,
                  client.getClientName());
      List<DatanodeInfo> offered = new ArrayList<>(List.of(found.getLocations()));
      offered.removeAll(excluded);
      if (offered.isEmpty() || dataNodes.downAmong(offered).isEmpty()) {
        return !offered.isEmpty();
      }
      excluded.addAll(offered);
    }
  }

  private synchronized void giveUp(DatanodeInfo hung) {
    givenUpFor = hung;
    hasLostReplica = true;
    if (caller != null) {
      caller.interrupt();
    }
  }

  /**
   * Has the NameNode close the file, with the replicas that answer. That also stops the stream from
   * going on with fewer, and lets HDFS copy the block.
   */
  private void release() {
    Pipeline last = pipeline;
    try (out) {
      if (last != null) {
        // By its id, since a log's segment is renamed while it is open.
        client
            .getNamenode()
            .recoverLease(
                HdfsConstants.DOT_RESERVED_PATH_PREFIX + "/.inodes/" + last.fileId(),
                client.getClientName());
      }
    } catch (IOException e) {
      LOG.debug("{} was not closed cleanly", path, e);
    }
  }

  private void interruptibly(Step step) throws IOException {
    boolean isDone = false;
    try {
      setCaller(Thread.currentThread());
      step.run();
      isDone = true;
    } finally {
      hasFailed |= !isDone;
      setCaller(null);
    }
  }

  /** Throws if the file has been given up, in place of whatever the interrupt has caused. */
  private synchronized void setCaller(@Nullable Thread thread) throws Disk.ReplicaLostException {
    if (givenUpFor == null) {
      caller = thread;
      return;
    }
    if (caller != null) {
      Thread.interrupted();
      caller = null;
    }
    throw new Disk.ReplicaLostException(
        "DataNode " + givenUpFor.getXferAddr() + " does not answer a write to " + path);
  }
}
