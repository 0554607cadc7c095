package basalt.cluster;

import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.Format;
import basalt.storage.io.SealedFile;
import java.io.IOException;
import java.util.UUID;

/**
 * The file {@code identity}, which holds the cluster's id. Each node reads it before it joins, so
 * that nodes with different data cannot form one cluster.
 */
final class ClusterIdentity {
  private static final Format FORMAT = new Format("Identity", "BIDY", 1);
  private static final String PATH = "identity";

  private ClusterIdentity() {}

  /** Of nodes that start together on an empty folder, the one whose rename succeeds decides. */
  static String of(Disk disk) throws IOException {
    if (!disk.list("").contains(PATH)) {
      String id = UUID.randomUUID().toString();
      String temporary = PATH + "." + id + SealedFile.TEMPORARY_SUFFIX;
      try {
        SealedFile.write(disk, PATH, temporary, FORMAT, out -> out.putText(id));
      } catch (IOException e) {
        disk.delete(temporary);
        if (!disk.list("").contains(PATH)) {
          throw e;
        }
      }
    }
    return SealedFile.read(disk, PATH, FORMAT, Decoder::getText);
  }
}
