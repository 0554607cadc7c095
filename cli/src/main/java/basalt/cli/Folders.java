package basalt.cli;

import basalt.cluster.HdfsDisk;
import basalt.runtime.NodeRuntime;
import basalt.storage.io.Disk;
import basalt.storage.io.LocalDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The option by which a command reaches the files of a database, local or in HDFS. */
final class Folders {
  private static final String HDFS = "hdfs://";

  @Option(
      names = "--hadoop-config",
      paramLabel = "DIR",
      description = "Where core-site.xml and hdfs-site.xml are.")
  String hadoopConfig = "";

  /** To write to a local folder is to lock it against servers. */
  Disk open(String folder, boolean toWrite) throws IOException {
    if (folder.startsWith(HDFS)) {
      return HdfsDisk.openExisting(folder, hadoopConfig, NodeRuntime.system());
    }
    Disk view = LocalDisk.view(Path.of(folder));
    return toWrite ? LocalDisk.open(Path.of(folder)) : view;
  }

  /** Opens a folder to write to it, and creates it if need be. */
  Disk create(String folder) throws IOException {
    return folder.startsWith(HDFS)
        ? HdfsDisk.open(folder, hadoopConfig, true, Optional.empty(), NodeRuntime.system())
        : LocalDisk.open(Path.of(folder));
  }
}
