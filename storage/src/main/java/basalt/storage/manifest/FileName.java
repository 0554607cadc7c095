package basalt.storage.manifest;

import basalt.api.TableName;
import basalt.storage.io.MirroredFile;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a region's store file or manifest, such as {@code 17-4-2.store}. No name is used
 * twice: the number rises within an epoch, and an epoch has one owner.
 */
public record FileName(long regionId, long epoch, long number, String suffix)
    implements Comparable<FileName> {
  public static final String STORE = ".store";
  public static final String MANIFEST = ".manifest";
  static final String MANIFEST_COPY = MANIFEST + MirroredFile.COPY_SUFFIX;

  /**
   * Stands for the first manifest of a region that began with no files. Only its name counts, which
   * ends in its format version.
   */
  static final String EMPTY = ".empty1";

  /** Says that a region has named files in another table's folder, as a clone's do. */
  static final String BORROWS = ".borrows";

  private static final Pattern SHAPE =
      Pattern.compile(
          "(\\d{1,18})-(\\d{1,18})-(\\d{1,18})(\\.store|\\.empty1|\\.(?:manifest(?:\\.copy)?|borrows)(?:\\.tmp)?)");
  private static final Comparator<FileName> AGE =
      Comparator.comparingLong(FileName::epoch).thenComparingLong(FileName::number);

  static final String DATA_FOLDER = "data";

  static Optional<FileName> parse(String name) {
    Matcher parts = SHAPE.matcher(name);
    return parts.matches()
        ? Optional.of(
            new FileName(
                Long.parseLong(parts.group(1)),
                Long.parseLong(parts.group(2)),
                Long.parseLong(parts.group(3)),
                parts.group(4)))
        : Optional.empty();
  }

  public static String folderOf(TableName table) {
    return DATA_FOLDER + "/" + table.namespace() + "/" + table.qualifier();
  }

  public FileName with(String otherSuffix) {
    return new FileName(regionId, epoch, number, otherSuffix);
  }

  public String pathIn(String folder) {
    return folder + "/" + regionId + "-" + epoch + "-" + number + suffix;
  }

  boolean isManifest() {
    return suffix.equals(MANIFEST) || suffix.equals(MANIFEST_COPY) || suffix.equals(EMPTY);
  }

  /** Whether a manifest of the same region shows that this file is no longer being written. */
  boolean isSettledBy(FileName manifest, long settledBelow) {
    return epoch < manifest.epoch || (epoch == manifest.epoch && number < settledBelow);
  }

  /** Orders the files of one region, oldest first. */
  @Override
  public int compareTo(FileName other) {
    return AGE.compare(this, other);
  }
}
