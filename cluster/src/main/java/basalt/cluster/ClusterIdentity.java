package basalt.cluster;

import basalt.api.BasaltException;
import basalt.storage.io.Decoder;
import basalt.storage.io.Format;
import basalt.storage.io.SealedFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;

/**
 * The file {@code identity}, which holds the cluster's id. Each node reads it before it joins, so
 * that nodes with different data cannot form one cluster. Its two format versions have the same
 * body. The second keeps out nodes that know nothing of a {@link FolderClaim}.
 */
final class ClusterIdentity {
  private static final Format FORMAT = new Format("Identity", "BIDY", 2);
  private static final Format EITHER_FORMAT =
      new Format(FORMAT.title(), FORMAT.magic(), FORMAT.version(), 1);
  private static final String PATH = "identity";

  private ClusterIdentity() {}

  /** Returns the id, from the folder's claim if it has one, since that holds a copy. */
  static String of(HdfsDisk disk) throws IOException {
    Optional<String> claimed = FolderClaim.clusterIdIn(disk);
    if (claimed.isPresent()) {
      return claimed.get();
    }
    disk.createOnce(PATH, FORMAT, out -> out.putText(disk.runtime().random().uniqueName()));
    return SealedFile.read(disk, PATH, EITHER_FORMAT, Decoder::getText);
  }

  /** Writes the file anew if it is of the first format, damaged or missing. */
  static void renew(HdfsDisk disk, String id) throws IOException {
    try {
      SealedFile.read(disk, PATH, FORMAT, Decoder::getText);
    } catch (BasaltException | NoSuchFileException e) {
      disk.replace(PATH, FORMAT, out -> out.putText(id));
    }
  }
}
