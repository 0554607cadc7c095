package basalt.server.node;

import basalt.api.admin.ServerName;
import basalt.storage.io.Disk;
import basalt.storage.io.FileWork;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Each run of each node has its own log, in {@code log/HOST,PORT,STARTCODE}. */
public final class LogFolders {
  private static final String PARENT = "log";

  private LogFolders() {}

  public static String of(ServerName node) {
    return PARENT + "/" + node.toString().replace(':', '-'); // HDFS allows no colon.
  }

  public static List<String> list(Disk disk) throws IOException {
    return disk.list(PARENT).stream().map(name -> PARENT + "/" + name).toList();
  }

  /** Returns those of the folders that are not the logs of these nodes. */
  public static List<String> except(List<String> folders, Stream<ServerName> nodes) {
    Set<String> kept =
        nodes
            .distinct()
            .map(LogFolders::of)
            .flatMap(log -> Stream.of(log, log + Disk.FENCED_SUFFIX))
            .collect(Collectors.toSet());
    return folders.stream().filter(folder -> !kept.contains(folder)).toList();
  }

  public static void delete(Disk disk, String folder) throws IOException {
    FileWork.forEach(disk, disk.list(folder), name -> disk.delete(folder + "/" + name));
    disk.delete(folder);
  }
}
