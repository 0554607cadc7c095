package basalt.cluster;

import basalt.storage.io.Disk;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.DFSInputStream;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;

/** A file in HDFS, read from the replicas that are not known to hang. */
final class HdfsReader implements Disk.Reader {
  private static final long SLOW_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final FSDataInputStream in;
  private final long size;
  private final DataNodes dataNodes;

  /** The stream's own list. It passes over these until no other replica is left. */
  private final Map<DatanodeInfo, DatanodeInfo> avoided;

  private volatile Set<DatanodeInfo> hung = Set.of();

  HdfsReader(DFSClient client, String path, DataNodes dataNodes) throws IOException {
    DFSInputStream stream = client.open(path);
    this.dataNodes = dataNodes;
    in = client.createWrappedInputStream(stream);
    size = stream.getFileLength();
    avoided = client.getDeadNodes(stream);
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void read(long position, byte[] into, int offset, int length) throws IOException {
    if (position + length > size) {
      throw new EOFException("The file ends at " + size + ".");
    }
    if (!hung.equals(dataNodes.hung())) {
      avoidHung();
    }
    long startNanos = System.nanoTime();
    try {
      in.readFully(position, into, offset, length);
    } catch (EOFException e) {
      // A connection to a DataNode has ended, not the file. That is no damage.
      throw new IOException(e.getMessage(), e);
    }
    if (System.nanoTime() - startNanos > SLOW_NANOS) {
      // So that the other files need not each wait for the same DataNode.
      dataNodes.askInBackground(List.copyOf(avoided.keySet()));
    }
  }

  private synchronized void avoidHung() {
    avoided.keySet().removeAll(hung);
    hung = dataNodes.hung();
    hung.forEach(node -> avoided.put(node, node));
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
