package basalt.cluster;

import basalt.storage.Threads;
import basalt.storage.io.Disk;
import basalt.storage.io.SealedFile;
import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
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

  /** HDFS's own values suit batch jobs. The operator's files override these. */
  private static final Map<String, String> TUNING =
      Map.of(
          "fs.permissions.umask-mode", "077",
          // Closing a file polls the NameNode, by default first after 400 ms.
          "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "2",
          "dfs.client.block.write.locateFollowingBlock.max.delay.ms", "1000",
          "dfs.client.block.write.locateFollowingBlock.retries", "30",
          // In a small cluster there is no DataNode to replace a failed one with.
          "dfs.client.block.write.replace-datanode-on-failure.best-effort", "true",
          "dfs.client.socket-timeout", "10000",
          "dfs.datanode.socket.write.timeout", "10000",
          "dfs.client.retry.window.base", "200",
          "ipc.client.connect.max.retries", "2");

  private final DistributedFileSystem hdfs;
  private final Path root;
  private final boolean syncsLog;
  private final ExecutorService locating =
      Executors.newSingleThreadExecutor(Threads.named("locality"));
  private final AsyncLoadingCache<String, Double> localShares =
      Caffeine.newBuilder()
          .maximumSize(MAX_LOCATED_FILES)
          .refreshAfterWrite(Duration.ofMinutes(10))
          .executor(locating)
          .buildAsync(this::measureLocalShare);

  private HdfsDisk(DistributedFileSystem hdfs, Path root, boolean syncsLog) {
    this.hdfs = hdfs;
    this.root = root;
    this.syncsLog = syncsLog;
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
      String address, String configFolder, boolean syncsLog, Optional<Keytab> keytab)
      throws IOException {
    Configuration configuration = configuration(configFolder);
    FileSystem hdfs = null;
    try {
      UserGroupInformation.setConfiguration(configuration);
      if (keytab.isPresent()) {
        // Hadoop's client logs in again by itself when the ticket has run out.
        UserGroupInformation.loginUserFromKeytab(keytab.get().principal(), keytab.get().file());
      }
      URI uri = URI.create(address);
      hdfs = FileSystem.newInstance(uri, configuration);
      Path root = hdfs.makeQualified(new Path(uri.getPath().isEmpty() ? "/" : uri.getPath()));
      if (!hdfs.exists(root)) {
        hdfs.mkdirs(root);
      }
      return new HdfsDisk((DistributedFileSystem) hdfs, root, syncsLog);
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

  private static Configuration configuration(String folder) throws IOException {
    Configuration tuning = new Configuration(false);
    TUNING.forEach(tuning::set);
    Configuration configuration = new Configuration();
    configuration.addResource(tuning);
    if (!folder.isEmpty()) {
      List<java.nio.file.Path> files =
          Stream.of("core-site.xml", "hdfs-site.xml")
              .map(name -> java.nio.file.Path.of(folder, name))
              .filter(Files::exists)
              .toList();
      if (files.isEmpty()) {
        throw new IOException(
            "There is neither core-site.xml nor hdfs-site.xml in " + folder + ".");
      }
      files.forEach(file -> configuration.addResource(new Path(file.toUri())));
    }
    // Hadoop's shutdown hook would close it while the node is still flushing.
    configuration.setBoolean("fs.automatic.close", false);
    return configuration;
  }

  @Override
  public Writer create(String path) throws IOException {
    return write(builder(path).recursive(), true);
  }

  @Override
  public void beginLog(String folder) throws IOException {
    hdfs.mkdirs(resolve(folder));
  }

  /** It creates no folder, so it fails once {@link #fence} has renamed that. */
  @Override
  public Writer createInLog(String path) throws IOException {
    return write(builder(path), syncsLog);
  }

  /** Replicated, because an erasure-coded file ignores hsync. */
  private DistributedFileSystem.HdfsDataOutputStreamBuilder builder(String path) {
    return hdfs.createFile(resolve(path)).overwrite(false).replicate();
  }

  private static Writer write(
      DistributedFileSystem.HdfsDataOutputStreamBuilder builder, boolean toDisk)
      throws IOException {
    // An hsync reaches only the current block, so each earlier one must be synced as it ends.
    FSDataOutputStream out = (toDisk ? builder.syncBlock() : builder).build();
    return new Writer() {
      @Override
      public void append(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
      }

      @Override
      public void sync() throws IOException {
        if (toDisk) {
          out.hsync();
        } else {
          out.hflush();
        }
      }

      /** The end of the last block is synced like any other's, so an hsync would only add to it. */
      @Override
      public void finish() throws IOException {
        out.close();
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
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
      LockSupport.parkNanos(RECOVERY_POLL_NANOS);
    }
  }

  @Override
  public Reader open(String path) throws IOException {
    FSDataInputStream in;
    try {
      if (Disk.folderOf(path).endsWith(FENCED_SUFFIX)) {
        awaitClosed(resolve(path));
      }
      in = hdfs.open(resolve(path));
    } catch (FileNotFoundException e) {
      throw new NoSuchFileException(describe(path));
    }
    long size = ((HdfsDataInputStream) in).getVisibleLength();
    return new Reader() {
      @Override
      public long size() {
        return size;
      }

      @Override
      public void read(long position, byte[] into, int offset, int length) throws IOException {
        if (position + length > size) {
          throw new EOFException("The file ends at " + size + ".");
        }
        try {
          in.readFully(position, into, offset, length);
        } catch (EOFException e) {
          // A connection to a DataNode has ended, not the file. That is no damage.
          throw new IOException(e.getMessage(), e);
        }
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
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

  private Path resolve(String path) {
    return path.isEmpty() ? root : new Path(root, path);
  }

  @Override
  public void close() throws IOException {
    locating.shutdown();
    hdfs.close();
  }
}
