package basalt.server.catalog;

import basalt.api.admin.ServerName;
import basalt.master.placement.ClusterState;
import basalt.storage.io.Disk;
import basalt.storage.io.FileWork;
import basalt.storage.io.Mark;
import basalt.storage.io.SealedFile;
import basalt.storage.io.SetAside;
import basalt.storage.log.LogMark;
import java.io.IOException;
import java.util.ArrayList;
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

  /** Takes a log's folder, fenced or not. */
  public static ServerName nodeOf(String folder) {
    String[] parts = folder.replace(Disk.FENCED_SUFFIX, "").split("[/,]", -1);
    return new ServerName(parts[1], Integer.parseInt(parts[2]), Long.parseLong(parts[3]));
  }

  /** Also returns those of which only the mark is left. */
  public static List<String> list(Disk disk) throws IOException {
    List<String> names = new ArrayList<>(disk.list(PARENT));
    Set<String> present = Set.copyOf(names);
    disk.list(Mark.PARENT + "/" + PARENT).stream()
        .filter(name -> !present.contains(name) && !present.contains(name + Disk.FENCED_SUFFIX))
        .forEach(names::add);
    return names.stream().map(name -> PARENT + "/" + name).toList();
  }

  /** Returns the nodes whose logs may hold writes that are in no file. */
  public static Stream<ServerName> neededBy(ClusterState state) {
    return state
        .placements()
        .all()
        .flatMap(one -> Stream.concat(Stream.of(one.node()), one.logs().stream()))
        .distinct();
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
    LogMark.markOf(disk, folder).delete();
    SetAside setAside = new SetAside(disk);
    List<String> paths = disk.list(folder).stream().map(name -> folder + "/" + name).toList();
    for (String path : paths) {
      if (setAside.has(folder) && !path.endsWith(SealedFile.TEMPORARY_SUFFIX)) {
        setAside.add(path, "Its whole log is set aside.");
      }
    }
    FileWork.forEach(disk, paths, setAside::remove);
    disk.delete(folder);
  }
}
