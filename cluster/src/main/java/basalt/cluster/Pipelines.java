package basalt.cluster;

import basalt.runtime.Clock;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.protocol.ClientProtocol;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.ipc.RPC;
import org.jspecify.annotations.Nullable;

/**
 * Keeps DataNodes that are down out of a client's way. It stands between the client and the
 * NameNode, where it sees and chooses the DataNodes of each block: Hadoop has no setting for that.
 */
final class Pipelines implements InvocationHandler, Closeable {
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(250);
  private static final int MAX_ALLOCATIONS = 5;

  // The places of arguments in ClientProtocol's methods.
  private static final int ADD_BLOCK_PATH = 0;
  private static final int ADD_BLOCK_PREVIOUS = 2;
  private static final int ADD_BLOCK_EXCLUDED = 3;
  private static final int ADD_BLOCK_FILE_ID = 4;
  private static final int ADDITIONAL_DATANODE_EXCLUDED = 5;
  private static final int UPDATE_PIPELINE_BLOCK = 1;
  private static final int UPDATE_PIPELINE_NODES = 3;
  private static final int UPDATE_PIPELINE_STORAGES = 4;

  private final DFSClient client;
  private final ClientProtocol nameNode;
  private final DataNodes dataNodes;
  private final Executor executor;
  private final Map<String, HdfsWriter> writers = new ConcurrentHashMap<>();
  private final Clock clock;
  private final Lane checks;

  private Pipelines(DFSClient client, DataNodes dataNodes, Executor executor, NodeRuntime runtime) {
    clock = runtime.clock();
    checks = runtime.scheduler().lane("pipelines", 1);
    this.client = client;
    this.nameNode = client.getNamenode();
    this.dataNodes = dataNodes;
    this.executor = executor;
  }

  /** Takes over the client's calls to the NameNode. Closing the client closes the result. */
  static Pipelines of(
      DFSClient client, DataNodes dataNodes, Executor executor, NodeRuntime runtime) {
    Pipelines pipelines = new Pipelines(client, dataNodes, executor, runtime);
    try {
      Field field = DFSClient.class.getDeclaredField("namenode");
      field.setAccessible(true);
      field.set(
          client,
          Proxy.newProxyInstance(
              DFSClient.class.getClassLoader(), new Class<?>[] {ClientProtocol.class}, pipelines));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This is not the HDFS client that Basalt comes with.", e);
    }
    pipelines.checks.every(CHECK_INTERVAL, pipelines::check);
    return pipelines;
  }

  /** Watches a new file until it is closed. */
  HdfsWriter watch(String path, FSDataOutputStream out, HdfsWriter.Kind kind) {
    HdfsWriter writer = new HdfsWriter(path, out, kind, client, dataNodes, executor, clock);
    writers.put(path, writer);
    return writer;
  }

  private void check() {
    dataNodes.askInBackground(dataNodes.hung());
    writers.values().removeIf(HdfsWriter::isClosed);
    writers.values().forEach(HdfsWriter::checkInBackground);
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    try {
      switch (method.getName()) {
        case "addBlock" -> {
          return addBlock(method, arguments);
        }
        case "getBlockLocations" -> {
          return withProbedNodes((LocatedBlocks) method.invoke(nameNode, arguments));
        }
        case "getAdditionalDatanode" ->
            exclude(arguments, ADDITIONAL_DATANODE_EXCLUDED, dataNodes.hung());
        case "updatePipeline" -> {
          ExtendedBlock block = (ExtendedBlock) arguments[UPDATE_PIPELINE_BLOCK];
          List<DatanodeInfo> nodes = List.of((DatanodeInfo[]) arguments[UPDATE_PIPELINE_NODES]);
          List<String> storageIds = List.of((String[]) arguments[UPDATE_PIPELINE_STORAGES]);
          writers.values().forEach(writer -> writer.onPipelineRecovered(block, nodes, storageIds));
        }
        default -> {}
      }
      return method.invoke(nameNode, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private LocatedBlock addBlock(Method method, Object[] arguments)
      throws IOException, ReflectiveOperationException {
    String path = (String) arguments[ADD_BLOCK_PATH];
    long fileId = (long) arguments[ADD_BLOCK_FILE_ID];
    for (int allocations = 1; ; allocations++) {
      LocatedBlock block = (LocatedBlock) method.invoke(nameNode, arguments);
      List<DatanodeInfo> nodes = List.of(block.getLocations());
      List<DatanodeInfo> down = dataNodes.downAmong(nodes);
      // If none answers, the fault is more likely this machine's.
      if (down.isEmpty() || down.size() == nodes.size() || allocations == MAX_ALLOCATIONS) {
        HdfsWriter writer = writers.get(path);
        if (writer != null) {
          writer.onBlock(fileId, block, arguments[ADD_BLOCK_PREVIOUS] == null);
        }
        return block;
      }
      nameNode.abandonBlock(block.getBlock(), fileId, path, client.getClientName());
      exclude(arguments, ADD_BLOCK_EXCLUDED, down);
    }
  }

  /** A probe finds a DataNode that hangs sooner than the read that follows would. */
  private @Nullable LocatedBlocks withProbedNodes(@Nullable LocatedBlocks file) {
    if (file != null) {
      dataNodes.downAmong(
          file.getLocatedBlocks().stream()
              .<DatanodeInfo>flatMap(block -> Stream.of(block.getLocations()))
              .toList());
    }
    return file;
  }

  private static void exclude(Object[] arguments, int place, Collection<DatanodeInfo> nodes) {
    List<DatanodeInfo> excluded = new ArrayList<>(nodes);
    Stream.ofNullable((DatanodeInfo[]) arguments[place]).map(List::of).forEach(excluded::addAll);
    arguments[place] = excluded.toArray(DatanodeInfo[]::new);
  }

  @Override
  public void close() {
    checks.close();
    RPC.stopProxy(nameNode);
  }
}
