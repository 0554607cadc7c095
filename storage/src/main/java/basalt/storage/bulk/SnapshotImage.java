package basalt.storage.bulk;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.List;
import java.util.UUID;

/**
 * All of a snapshot but the content of its store files. The master serves it, and takes it back, as
 * an endpoint of {@code hbase:meta}.
 *
 * @param catalogEntry as the catalog has it
 * @param manifests one for each region
 */
public record SnapshotImage(
    String snapshot, TableName table, List<File> files, Bytes catalogEntry, Bytes manifests) {
  public static final String SERVICE = "BasaltBackup";

  /** Takes a snapshot's name, and returns its image. */
  public static final String DESCRIBE = "Describe";

  /** Takes a file's path and an offset, and returns up to {@link #CHUNK_BYTES}. */
  public static final String READ = "Read";

  /**
   * Takes an image. Returns the name of a placeholder snapshot, or none if the real one is there.
   */
  public static final String BEGIN = "Begin";

  /** Takes the placeholder and a file's index and size. Returns a byte if that file is whole. */
  public static final String CHECK = "Check";

  /** Takes the same, then an offset and the bytes there. */
  public static final String WRITE = "Write";

  /** Takes the image again, and turns the placeholder into the snapshot. */
  public static final String FINISH = "Finish";

  public static final int CHUNK_BYTES = 4 << 20;

  /**
   * A store file.
   *
   * @param identity the same wherever and whenever this content is described
   */
  public record File(String path, long sizeBytes, UUID identity) {}

  public void write(Encoder out) {
    out.putText(snapshot);
    out.putText(table.toString());
    out.putList(
        files,
        file -> {
          out.putText(file.path());
          out.putVarint(file.sizeBytes());
          out.putLong(file.identity().getMostSignificantBits());
          out.putLong(file.identity().getLeastSignificantBits());
        });
    out.putBytes(catalogEntry);
    out.putBytes(manifests);
  }

  public static SnapshotImage read(Decoder in) {
    return new SnapshotImage(
        in.getText(),
        TableName.of(in.getText()),
        in.getList(
            () -> new File(in.getText(), in.getVarint(), new UUID(in.getLong(), in.getLong()))),
        in.getBytes(),
        in.getBytes());
  }
}
