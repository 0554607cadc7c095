package basalt.storage.cell;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.TableName;
import basalt.api.schema.FamilySchema;

/**
 * A family's options, parsed once.
 *
 * @param id what files and the log know the family by; a name used again gets a new one
 */
public record Family(
    long id,
    Bytes name,
    int versions,
    int minVersions,
    long ttlMillis,
    FamilySchema.KeepDeleted keepDeleted,
    boolean newVersionBehavior,
    FamilySchema.Compression compression,
    FamilySchema.Bloom bloom,
    int blockBytes,
    boolean inMemory,
    boolean blockCache) {
  public static Family of(long id, FamilySchema schema) {
    return new Family(
        id,
        schema.name(),
        schema.versions(),
        schema.minVersions(),
        schema.ttlMillis(),
        schema.keepDeleted(),
        schema.newVersionBehavior(),
        schema.compression(),
        schema.bloom(),
        blockBytesOf(schema),
        schema.inMemory(),
        schema.blockCache());
  }

  /** Whether an id is that of a local index or a change stream, whose keys only end in a row's. */
  public static boolean holdsEntries(long id) {
    return id < 0;
  }

  /** Whether an id is that of a user's family. */
  public static boolean holdsRows(long id) {
    return id > 0;
  }

  public Family withTtl(long millis) {
    return new Family(
        id,
        name,
        versions,
        minVersions,
        millis,
        keepDeleted,
        newVersionBehavior,
        compression,
        bloom,
        blockBytes,
        inMemory,
        blockCache);
  }

  /** Returns the lowest timestamp that has not expired. */
  public long oldestLive(long nowMillis) {
    return ttlMillis == Mutation.FOREVER ? Long.MIN_VALUE : nowMillis - ttlMillis;
  }

  public static BasaltException notFound(Bytes family, TableName table) {
    return ErrorCode.FAMILY_NOT_FOUND.exception(
        "Column family %s does not exist in table %s.", family.brief(), table);
  }

  /** Small blocks make an uncached get cheap. Compression needs larger ones. */
  private static int blockBytesOf(FamilySchema schema) {
    if (schema.blockBytes() != FamilySchema.USUAL_BLOCK_BYTES) {
      return schema.blockBytes();
    }
    return schema.compression() == FamilySchema.Compression.NONE ? 8 << 10 : 16 << 10;
  }
}
