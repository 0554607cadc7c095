package basalt.server.data;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.storage.region.Region;
import org.jspecify.annotations.Nullable;

/**
 * The region that a request names.
 *
 * @param name full or encoded, as the caller gave it
 * @param stored null unless its kind is {@link Kind#STORED}
 */
public record Target(Kind kind, Bytes name, @Nullable Region stored) {
  public static final Target META = new Target(Kind.META, RegionInfo.META.name(), null);
  private static final Bytes META_ENCODED_NAME = Bytes.of(RegionInfo.META.encodedName());

  /** Where a region's rows come from. */
  public enum Kind {
    /** A region of this node. */
    STORED,
    /** A virtual region, which a stock client sees of a salted table. */
    SALTED,
    /** {@code hbase:meta}, which shows the catalog. */
    META
  }

  public static boolean isMeta(Bytes name) {
    return name.equals(META.name) || name.equals(META_ENCODED_NAME);
  }

  /** Call it only for a stored region. */
  public Region region() {
    return requireNonNull(stored);
  }

  public TableName table() {
    return stored != null ? stored.info().table() : RegionInfo.tableOf(name);
  }
}
