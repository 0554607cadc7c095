package basalt.cluster;

import static basalt.cluster.Processes.signal;
import static basalt.cluster.Processes.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.runtime.Clock;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Randomness;
import basalt.storage.io.Binary;
import basalt.storage.io.ClientFiles;
import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.DiskUser;
import basalt.storage.io.Encoder;
import basalt.storage.io.Format;
import basalt.storage.io.SealedFile;
import basalt.storage.log.Commit;
import basalt.storage.log.Log;
import basalt.storage.log.LogReader;
import basalt.storage.log.Watermark;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A log and files on an HDFS whose servers restart, hang and lag. */
class HdfsIT {
  private static final Duration OUTAGE = Duration.ofSeconds(15);

  private static TestedHdfs hdfs;
  private static DistributedFileSystem stock;

  private final String root = "/" + UUID.randomUUID();
  private final Lane logThread = NodeRuntime.system().scheduler().lane("log", 1);
  private final List<Long> acknowledged = new ArrayList<>();
  private Disk disk;
  private Log log;

  @BeforeAll
  static void startHdfs(@TempDir Path folder) throws IOException {
    hdfs = new TestedHdfs(folder);
    stock = hdfs.connect();
  }

  @AfterAll
  static void stopHdfs() throws IOException {
    stock.close();
    hdfs.close();
  }

  @BeforeEach
  void startLog() throws Exception {
    disk = open(hdfs.configFolder());
    disk.beginLog("log");
    log =
        new Log(
            disk, "log", 64 << 20, Clock.SYSTEM, Randomness.SYSTEM, logThread, logThread, () -> {});
    logThread.every(Duration.ofMillis(100), log::tick);
    write();
    until("the log has three replicas", () -> pipeline().size() == 3);
  }

  @AfterEach
  void stopLog() throws IOException {
    logThread.close();
    disk.close();
  }

  @Test
  void aLogOutlivesTheOnlyDataNodeThatDidNotRestart() throws Exception {
    for (TestedHdfs.Daemon dataNode : hdfs.dataNodes.subList(0, 2)) {
      Processes.kill(dataNode.process);
      write();
      dataNode.restart();
      until("the log has three replicas again", () -> pipeline().size() == 3);
    }
    write();

    Processes.kill(hdfs.dataNodes.get(2).process);
    try {
      write();
      assertThat(replayedByAnHeir()).isEqualTo(acknowledged);
    } finally {
      hdfs.dataNodes.get(2).restart();
    }
  }

  @Test
  void whatWasLoggedToTheLastDataNodeIsFlushedOnceAnotherIsBack() throws Exception {
    hdfs.dataNodes.subList(0, 2).forEach(dataNode -> Processes.kill(dataNode.process));
    write();
    long alone = log.currentSegment();
    assertThat(log.oldestSegmentWithin(Long.MAX_VALUE)).isLessThanOrEqualTo(alone);

    hdfs.dataNodes.get(0).restart();
    hdfs.dataNodes.get(1).restart();

    until("the log asks for a flush", () -> log.oldestSegmentWithin(Long.MAX_VALUE) > alone);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aDataNodeThatHangsIsTheOneLeftOut(int placeInPipeline) throws Exception {
    writeFile(disk, "earlier");
    TestedHdfs.Daemon hung = pipeline().get(placeInPipeline);
    try (Disk.Reader earlier = disk.open("earlier")) {
      signal(hung.process, "STOP");
      long start = System.nanoTime();

      write();
      writeFile(disk, "later");
      earlier.read(0, new byte[1], 0, 1);
      assertThat(pipeline()).hasSize(2).doesNotContain(hung);
      assertThat(since(start)).as("writing").isLessThan(OUTAGE);

      start = System.nanoTime();
      assertThat(replayedByAnHeir()).isEqualTo(acknowledged);
      assertThat(since(start)).as("recovering").isLessThan(OUTAGE);
    } finally {
      signal(hung.process, "CONT");
    }
  }

  @Test
  void aReaderBehindAnObserverNameNodeSeesWhatAnotherJustWrote() throws Exception {
    hdfs.setObserving(true);
    try (Disk reader = open(hdfs.configFolderForObserver())) {
      for (int round = 0; round < 3; round++) {
        writeFile(disk, "manifest-" + round);
        assertThat(reader.list("")).contains("manifest-" + round);
      }
    } finally {
      hdfs.setObserving(false);
    }
  }

  @Test
  void aCallersFileIsFoundByTheNameService() throws Exception {
    String file = StockLoads.write(stock, root + "-job/f", "ada", "a").toString();
    try (ClientFiles adas = disk.filesOf(new DiskUser("ada", DiskUser.Token.NONE));
        ClientFiles bobs = disk.filesOf(new DiskUser("bob", DiskUser.Token.NONE));
        Disk.Reader reader = adas.open(file)) {
      assertThat(reader.size()).isPositive();
      assertThatThrownBy(() -> bobs.open(file)).hasMessageContaining("does not let user 'bob'");
    }
  }

  @Test
  void aFolderThatMustExistIsNotCreated() throws IOException {
    String address = TestedHdfs.ADDRESS + root + "/mistyped";
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(
              () -> HdfsDisk.openExisting(address, hdfs.configFolder(), NodeRuntime.system()))
          .hasMessageContaining("no such folder");
    }
    HdfsDisk.open(address, hdfs.configFolder(), true, Optional.empty(), NodeRuntime.system())
        .close();
    HdfsDisk.openExisting(address, hdfs.configFolder(), NodeRuntime.system()).close();
  }

  private Disk open(String configFolder) throws IOException {
    return HdfsDisk.open(
        TestedHdfs.ADDRESS + root, configFolder, true, Optional.empty(), NodeRuntime.system());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anySoundReplicaIsEnoughAndNoneIsDamage(boolean foolsHdfs) throws Exception {
    Format format = new Format("Sample", "BTST", 1);
    String text = "a sample of " + UUID.randomUUID();
    SealedFile.publish(disk, "small", format, out -> out.putText(text));
    until("it has three replicas", () -> hdfs.replicasWith(text).size() == 3);
    List<Path> replicas = hdfs.replicasWith(text);

    for (Path replica : replicas.subList(0, 2)) {
      damage(replica, foolsHdfs);
    }
    for (int read = 0; read < 10; read++) {
      assertThat(SealedFile.<String>read(disk, "small", format, Decoder::getText)).isEqualTo(text);
    }

    SealedFile.publish(disk, "lost", format, out -> out.putText("lost " + root));
    until("it has three replicas", () -> hdfs.replicasWith("lost " + root).size() == 3);
    for (Path replica : hdfs.replicasWith("lost " + root)) {
      damage(replica, foolsHdfs);
    }
    assertThatThrownBy(() -> SealedFile.read(disk, "lost", format, Decoder::getText))
        .isInstanceOfSatisfying(
            BasaltException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.DAMAGED));
  }

  private static void damage(Path replica, boolean foolsHdfs) throws IOException {
    byte[] bytes = Files.readAllBytes(replica);
    bytes[12] ^= 1;
    Files.write(replica, bytes);
    if (foolsHdfs) {
      try (DirectoryStream<Path> metas =
          Files.newDirectoryStream(replica.getParent(), replica.getFileName() + "_*.meta")) {
        for (Path meta : metas) {
          // The file is one chunk, whose CRC32C ends the replica's file of checksums.
          byte[] sums = Files.readAllBytes(meta);
          ByteBuffer.wrap(sums).putInt(sums.length - 4, Binary.checksum(bytes, 0, bytes.length));
          Files.write(meta, sums);
        }
      }
    }
  }

  private void write() throws Exception {
    long value = acknowledged.size();
    Encoder record = new Encoder();
    record.putLong(value);
    Commit commit = new Commit();
    log.append(record, true, new Watermark(), value, commit);
    log.finish(commit).get(2, TimeUnit.MINUTES);
    acknowledged.add(value);
  }

  private static void writeFile(Disk disk, String path) throws IOException {
    try (Disk.Writer file = disk.create(path)) {
      file.append(new byte[100], 0, 100);
      file.finish();
    }
  }

  private List<Long> replayedByAnHeir() throws IOException {
    logThread.close();
    List<Long> values = new ArrayList<>();
    try (Disk heir = open(hdfs.configFolder())) {
      LogReader.replay(heir, heir.fence("log"), record -> values.add(record.getLong()));
    }
    return values;
  }

  /** Returns the DataNodes of the open segment, in the order that its bytes take. */
  private List<TestedHdfs.Daemon> pipeline() throws IOException {
    List<LocatedBlock> blocks = blocksOfLog();
    return Stream.of(blocks.get(blocks.size() - 1).getLocations())
        .map(DatanodeInfo::getXferPort)
        .flatMap(port -> hdfs.dataNodes.stream().filter(node -> node.port == port))
        .toList();
  }

  private List<LocatedBlock> blocksOfLog() throws IOException {
    List<LocatedBlock> blocks = new ArrayList<>();
    for (FileStatus file : stock.listStatus(new org.apache.hadoop.fs.Path(root, "log"))) {
      if (file.getPath().getName().endsWith(".log")) {
        String path = file.getPath().toUri().getPath();
        blocks.addAll(stock.getClient().getLocatedBlocks(path, 0).getLocatedBlocks());
      }
    }
    return blocks;
  }

  private static Duration since(long startNanos) {
    Duration taken = Duration.ofNanos(System.nanoTime() - startNanos);
    System.out.println("It took " + taken.toMillis() + " ms.");
    return taken;
  }
}
