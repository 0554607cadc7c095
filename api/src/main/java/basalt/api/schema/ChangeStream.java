package basalt.api.schema;

import basalt.api.Bytes;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A table's change stream, as the catalog has it. The user sets {@link #RETENTION}, and only Basalt
 * sets the option that has the rest.
 *
 * @param id from the catalog's one counter. The changes are in the hidden family that has it,
 *     negated.
 * @param identity tells it from every other stream, also those of other databases
 * @param startMillis if not 0, when the table got rows that no change accounts for
 * @param retentionMillis 0 if it serves only {@link PeerLinks peers}
 */
public record ChangeStream(long id, long identity, long startMillis, long retentionMillis) {
  /** The seconds for which a table keeps its changes. 0 keeps none. */
  public static final String RETENTION = "CHANGE_RETENTION";

  private static final String NAME = "CHANGE_STREAM";

  /** It starts with the version of the format of the stored changes. */
  private static final Pattern FORM = Pattern.compile("1:(\\d{1,18}):([0-9a-f]{1,16}):(\\d{1,18})");

  private static final int HEX = 16;

  public static Optional<ChangeStream> of(TableSchema schema) {
    return schema
        .options()
        .text(NAME)
        .map(FORM::matcher)
        .filter(Matcher::matches)
        .map(
            parts ->
                new ChangeStream(
                    Long.parseLong(parts.group(1)),
                    Long.parseUnsignedLong(parts.group(2), HEX),
                    Long.parseLong(parts.group(3)),
                    retentionOf(schema)));
  }

  /** Returns the milliseconds that a schema asks for, or 0. */
  public static long retentionOf(TableSchema schema) {
    return TimeUnit.SECONDS.toMillis(
        schema.options().number(RETENTION, 0, Integer.MAX_VALUE - 1).orElse(0L));
  }

  public static ChangeStream create(
      TableSchema schema, String clusterId, long id, long startMillis) {
    UUID hash = UUID.nameUUIDFromBytes(Bytes.of(clusterId + " " + id).array());
    return new ChangeStream(id, hash.getMostSignificantBits(), startMillis, retentionOf(schema));
  }

  /** Returns the schema with no stream, whatever retention it asks for. */
  public static TableSchema removeFrom(TableSchema schema) {
    return of(schema).isEmpty()
        ? schema
        : new TableSchema(schema.name(), schema.families(), schema.options().without(NAME));
  }

  public TableSchema addTo(TableSchema schema) {
    return schema.with(NAME, "1:" + id + ":" + Long.toHexString(identity) + ":" + startMillis);
  }
}
