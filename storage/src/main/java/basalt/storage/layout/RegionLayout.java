package basalt.storage.layout;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.Durability;
import basalt.api.ErrorCode;
import basalt.api.index.IndexDefinition;
import basalt.api.schema.ChangeStream;
import basalt.api.schema.PeerLinks;
import basalt.api.schema.TableSchema;
import basalt.storage.cell.Family;
import basalt.storage.memtable.Memtable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A region's schema, parsed once.
 *
 * @param families the user's in order of name, then {@link WriteNotes}, then those of local
 *     indexes, then that of the change stream
 */
public record RegionLayout(
    RegionSpec spec,
    List<Family> families,
    int userFamilyCount,
    List<IndexLayout> indexes,
    boolean hasGlobalIndex,
    @Nullable StreamLayout stream,
    Durability durability,
    boolean readOnly,
    boolean compactionEnabled,
    int maxCellBytes,
    long flushBytes,
    long majorCompactionMillis) {
  public static RegionLayout of(RegionSpec spec, StorageSettings settings) {
    TableSchema schema = spec.schema();
    List<IndexLayout> indexes = IndexDefinition.of(schema).stream().map(IndexLayout::of).toList();
    PeerLinks peers = PeerLinks.of(schema).orElse(null);
    StreamLayout stream =
        ChangeStream.of(schema).map(found -> StreamLayout.of(found, peers)).orElse(null);
    return new RegionLayout(
        spec,
        Stream.of(
                schema.families().stream()
                    .map(
                        family ->
                            Family.of(requireNonNull(spec.familyIds().get(family.name())), family)),
                Stream.of(WriteNotes.family(peers)),
                indexes.stream().filter(IndexLayout::isLocal).map(IndexLayout::localFamily),
                Stream.ofNullable(stream).map(StreamLayout::family))
            .flatMap(families -> families)
            .toList(),
        schema.families().size(),
        indexes,
        !indexes.stream().allMatch(IndexLayout::isLocal),
        stream,
        schema.durability(),
        schema.readOnly(),
        schema.compactionEnabled(),
        (int)
            Math.min(schema.maxCellBytes().orElse(settings.maxCellBytes()), Memtable.MAX_BYTES / 2),
        Math.min(schema.flushBytes().orElse(settings.flushBytes()), Memtable.MAX_BYTES / 2),
        schema
            .options()
            .number("hbase.hregion.majorcompaction", 0, Long.MAX_VALUE)
            .orElse(settings.majorCompactionMillis()));
  }

  public boolean hasUniqueIndex() {
    for (IndexLayout index : indexes) {
      if (index.format().schema().unique()) {
        return true;
      }
    }
    return false;
  }

  public @Nullable IndexLayout index(long id) {
    for (IndexLayout index : indexes) {
      if (index.id() == id) {
        return index;
      }
    }
    return null;
  }

  /** Returns the id of the family that has the change stream, or 0 if there is none. */
  public long changesId() {
    return stream == null ? 0 : stream.family().id();
  }

  public @Nullable PeerLinks peers() {
    return stream == null ? null : stream.peers();
  }

  public boolean holdsChanges(Family family) {
    return stream != null && family.id() == changesId();
  }

  public List<Long> indexIds() {
    return indexes.stream().map(IndexLayout::id).toList();
  }

  public int indexOf(Bytes family) {
    int index = find(family);
    if (index < 0) {
      throw Family.notFound(family, spec.info().table());
    }
    return index;
  }

  /** Returns the position of one of the user's families, or -1. */
  public int find(Bytes family) {
    for (int i = 0; i < userFamilyCount(); i++) {
      if (families.get(i).name().equals(family)) {
        return i;
      }
    }
    return -1;
  }

  /** Returns the position of a family, or -1 if it has been deleted. */
  public int indexOf(long familyId) {
    for (int i = 0; i < families.size(); i++) {
      if (families.get(i).id() == familyId) {
        return i;
      }
    }
    return -1;
  }

  public void checkRow(Bytes row) {
    if (!spec.info().holds(row)) {
      throw ErrorCode.WRONG_REGION.exception(
          "Row '%s' is outside region %s.", row.brief(), spec.info());
    }
  }

  public void checkWritable() {
    if (readOnly) {
      throw ErrorCode.READ_ONLY.exception("Table %s is read only.", spec.info().table());
    }
  }
}
