package basalt.cluster;

import basalt.api.Bytes;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import basalt.storage.io.ClientFiles;
import basalt.storage.io.Disk;
import basalt.storage.io.DiskUser;
import basalt.storage.io.Encoder;
import basalt.storage.io.Format;
import basalt.storage.io.SealedFile;
import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * A {@link Disk} in a folder of HDFS. The NameNode makes each change of a name durable before it
 * answers, so folders need no sync.
 *
 * <p>The NameNode does not know the length of a file that is open for writing. So no such file is
 * ever read: store files and manifests are closed first, and a log is fenced.
 */
public final class HdfsDisk implements Disk {
  private static final long RECOVERY_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final int POLLS_PER_REQUEST = 100;
  private static final int MAX_POLLS = 20 * POLLS_PER_REQUEST;
  private static final int MAX_LOCATED_FILES = 100_000;

  private final DistributedFileSystem hdfs;
  private final Path root;
  private final HdfsWriter.Kind logKind;
  private final DataNodes dataNodes;
  private final Pipelines pipelines;

  /** Its threads end by themselves, since a file can still be released after the disk is closed. */
  private final Executor background;

  private final NodeRuntime runtime;
  private final Lane locating;
  private final AsyncLoadingCache<String, Double> localShares;

  private HdfsDisk(DistributedFileSystem hdfs, Path root, boolean syncsLog, NodeRuntime runtime) {
    this.runtime = runtime;
    background = runtime.scheduler().growingLane("hdfs", Integer.MAX_VALUE);
    locating = runtime.scheduler().lane("locality", 1);
    localShares =
        Caffeine.newBuilder()
            .maximumSize(MAX_LOCATED_FILES)
            .refreshAfterWrite(Duration.ofMinutes(10))
            .executor(locating)
            .buildAsync(this::measureLocalShare);
    this.hdfs = hdfs;
    this.root = root;
    logKind = syncsLog ? HdfsWriter.Kind.LOG : HdfsWriter.Kind.UNSYNCED_LOG;
    dataNodes = new DataNodes(hdfs.getClient().getConf().isConnectToDnViaHostname(), background);
    pipelines = Pipelines.of(hdfs.getClient(), dataNodes, background, runtime);
  }

  /** Who a node is to an HDFS that uses Kerberos. */
  public record Keytab(String principal, String file) {}

  /**
   * Opens the folder, and creates it if need be.
   *
   * @param configFolder where {@code core-site.xml} and {@code hdfs-site.xml} are, or empty
   * @param syncsLog false to let a log's sync wait only for the memory of the replicas
   * @param keytab with none, a secured HDFS is shown the ticket from {@code kinit}
   */
  public static HdfsDisk open(
      String address,
      String configFolder,
      boolean syncsLog,
      Optional<Keytab> keytab,
      NodeRuntime runtime)
      throws IOException {
    return open(address, configFolder, syncsLog, keytab, runtime, true);
  }

  /** The same for a command, and a folder that must exist. */
  public static HdfsDisk openExisting(String address, String configFolder, NodeRuntime runtime)
      throws IOException {
    return open(address, configFolder, true, Optional.empty(), runtime, false);
  }

  private static HdfsDisk open(
      String address,
      String configFolder,
      boolean syncsLog,
      Optional<Keytab> keytab,
      NodeRuntime runtime,
      boolean mayCreate)
      throws IOException {
    FileSystem hdfs = null;
    try {
      URI uri = URI.create(address);
      Configuration configuration = HdfsSettings.forClient(uri, configFolder);
      UserGroupInformation.setConfiguration(configuration);
      if (keytab.isPresent()) {
        // Hadoop's client logs in again by itself when the ticket has run out.
        UserGroupInformation.loginUserFromKeytab(keytab.get().principal(), keytab.get().file());
      }
      hdfs = FileSystem.newInstance(uri, configuration);
      Path root = hdfs.makeQualified(new Path(uri.getPath().isEmpty() ? "/" : uri.getPath()));
      if (!hdfs.exists(root)) {
        if (!mayCreate) {
          throw new IOException("there is no such folder.");
        }
        hdfs.mkdirs(root);
      }
      return new HdfsDisk((DistributedFileSystem) hdfs, root, syncsLog, runtime);
    } catch (IOException | IllegalArgumentException e) {
      if (hdfs != null) {
        hdfs.close();
      }
      throw new IOException(
          "Cannot use "
              + address
              + ": "
              + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
          e);
    }
  }

  @Override
  public Writer create(String path) throws IOException {
    return write(path, builder(path).recursive(), HdfsWriter.Kind.FILE);
  }

  @Override
  public void beginLog(String folder) throws IOException {
    hdfs.mkdirs(resolve(folder));
  }

  /** It creates no folder, so it fails once {@link #fence} has renamed that. */
  @Override
  public Writer createInLog(String path) throws IOException {
    return write(path, builder(path), logKind);
  }

  /** Replicated, because an erasure-coded file ignores hsync. */
  private DistributedFileSystem.HdfsDataOutputStreamBuilder builder(String path) {
    return hdfs.createFile(resolve(path)).overwrite(false).replicate();
  }

  private Writer write(
      String path, DistributedFileSystem.HdfsDataOutputStreamBuilder builder, HdfsWriter.Kind kind)
      throws IOException {
    // An hsync reaches only the current block, so each earlier one must be synced as it ends.
    FSDataOutputStream out =
        (kind == HdfsWriter.Kind.UNSYNCED_LOG ? builder : builder.syncBlock()).build();
    return pipelines.watch(absolute(path), out, kind);
  }

  /**
   * Renames the folder, and then starts to recover the lease of each open segment. That gives its
   * last block a new generation, so the DataNodes refuse the writer, and fixes a length that
   * includes every byte whose sync or flush returned.
   */
  @Override
  public String fence(String folder) throws IOException {
    String fenced = folder + FENCED_SUFFIX;
    try {
      rename(folder, fenced);
    } catch (FileNotFoundException | FileAlreadyExistsException e) {
      // Another node came first, or there is no log. Then none that is begun later may count.
      hdfs.mkdirs(resolve(fenced));
    }
    for (String name : list(fenced)) {
      if (!name.endsWith(SealedFile.TEMPORARY_SUFFIX)) {
        hdfs.recoverLease(resolve(fenced + "/" + name));
      }
    }
    return fenced;
  }

  /** A DataNode learns of its part at its next heartbeat. Asking again does not restart that. */
  private void awaitClosed(Path file) throws IOException {
    for (int polls = 1;
        !(polls % POLLS_PER_REQUEST == 0 ? hdfs.recoverLease(file) : hdfs.isFileClosed(file));
        polls++) {
      if (polls == MAX_POLLS) {
        throw new IOException("HDFS has not yet recovered the lease of " + file + ".");
      }
      runtime.clock().pause(RECOVERY_POLL_NANOS);
    }
  }

  @Override
  public Reader open(String path) throws IOException {
    try {
      if (Disk.folderOf(path).endsWith(FENCED_SUFFIX)) {
        awaitClosed(resolve(path));
      }
      return new HdfsReader(hdfs.getClient(), absolute(path), dataNodes, runtime.clock());
    } catch (FileNotFoundException e) {
      throw new NoSuchFileException(describe(path));
    }
  }

  @Override
  public <T> T readAgain(String path, Reading<T> reading) throws IOException {
    try {
      return HdfsReader.fromAnyReplica(
          hdfs.getClient(), absolute(path), dataNodes, runtime.clock(), reading);
    } catch (FileNotFoundException e) {
      throw new NoSuchFileException(describe(path));
    }
  }

  @Override
  public List<String> list(String folder) throws IOException {
    try {
      return Arrays.stream(hdfs.listStatus(resolve(folder)))
          .map(entry -> entry.getPath().getName())
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  @Override
  public void delete(String path) throws IOException {
    try {
      hdfs.delete(resolve(path), false);
    } catch (PathIsNotEmptyDirectoryException inUse) {
      return;
    }
  }

  @Override
  public void rename(String from, String to) throws IOException {
    hdfs.rename(resolve(from), resolve(to), Options.Rename.NONE);
  }

  /** Writes a small file unless it exists. Of several processes, the first to finish decides. */
  void createOnce(String path, Format format, Consumer<Encoder> body) throws IOException {
    if (!hdfs.exists(resolve(path))) {
      String written = writeBeside(path, format, body);
      try {
        rename(written, path);
      } catch (FileAlreadyExistsException e) {
        delete(written);
      }
    }
  }

  /** Writes a small file in the place of another, with no moment at which there is none. */
  void replace(String path, Format format, Consumer<Encoder> body) throws IOException {
    hdfs.rename(resolve(writeBeside(path, format, body)), resolve(path), Options.Rename.OVERWRITE);
  }

  private String writeBeside(String path, Format format, Consumer<Encoder> body)
      throws IOException {
    String own = path + "." + runtime.random().uniqueName() + SealedFile.TEMPORARY_SUFFIX;
    SealedFile.publish(this, own, format, body);
    return own;
  }

  long timeOf(String path) throws IOException {
    return hdfs.getFileStatus(resolve(path)).getModificationTime();
  }

  void setTime(String path, long millis) throws IOException {
    hdfs.setTimes(resolve(path), millis, -1);
  }

  @Override
  public void syncFolder(String folder) {}

  @Override
  public Writer overwrite(String path) {
    throw new UnsupportedOperationException("HDFS cannot write over a file.");
  }

  @Override
  public boolean canOverwrite() {
    return false;
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public Optional<Executor> waitingThreads() {
    return Optional.of(background);
  }

  @Override
  public ClientFiles filesOf(DiskUser user) {
    return new HdfsUserFiles(hdfs, root, user, dataNodes, runtime.clock());
  }

  /** The NameNode gives none to a process that has only a token itself. */
  @Override
  public Optional<LentToken> lendToken() throws IOException {
    if (!UserGroupInformation.isSecurityEnabled()
        || !UserGroupInformation.getCurrentUser().hasKerberosCredentials()) {
      return Optional.empty();
    }
    return Optional.ofNullable(hdfs.getDelegationToken(null))
        .map(
            token ->
                new LentToken(
                    new DiskUser.Token(
                        Bytes.wrap(token.getIdentifier()), Bytes.wrap(token.getPassword())),
                    () -> hdfs.getClient().getNamenode().cancelDelegationToken(token)));
  }

  NodeRuntime runtime() {
    return runtime;
  }

  @Override
  public double localShare(String path) {
    return localShares.get(path).getNow(1.0);
  }

  private double measureLocalShare(String path) {
    try {
      double bytes = 0;
      double localBytes = 0;
      for (BlockLocation block : hdfs.getFileBlockLocations(resolve(path), 0, Long.MAX_VALUE)) {
        bytes += block.getLength();
        if (Arrays.stream(block.getNames())
            .anyMatch(
                name -> NetUtils.isLocalAddress(NetUtils.createSocketAddr(name).getAddress()))) {
          localBytes += block.getLength();
        }
      }
      return bytes == 0 ? 1 : localBytes / bytes;
    } catch (IOException unknown) {
      return 1;
    }
  }

  @Override
  public String describe(String path) {
    return resolve(path).toString();
  }

  private String absolute(String path) {
    return resolve(path).toUri().getPath();
  }

  private Path resolve(String path) {
    return path.isEmpty() ? root : new Path(root, path);
  }

  @Override
  public void close() throws IOException {
    locating.close();
    hdfs.close();
  }
}
