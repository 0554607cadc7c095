package basalt.server.catalog;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.admin.Snapshot;
import basalt.master.SnapshotEntry;
import basalt.master.TableShape;
import basalt.storage.bulk.Definitions;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;

/**
 * A snapshot's entry as a backup holds it. It is laid out as in {@link CatalogFormat2}, so that
 * every release can restore the backups of every other.
 */
public final class BackupEntry {
  private BackupEntry() {}

  public static SnapshotEntry decode(Bytes encoded) {
    return CatalogCodec.decode(new CatalogFormat2(new Decoder(encoded.array())).snapshot());
  }

  public static Bytes encode(SnapshotEntry entry) {
    Encoder out = new Encoder();
    Snapshot snapshot = entry.snapshot();
    out.putText(snapshot.name());
    out.putText(snapshot.kind().name());
    out.putVarint(snapshot.createdMillis());
    out.putVarint(snapshot.ttlSeconds());
    out.putText(snapshot.owner());

    TableShape shape = entry.layout();
    out.putText(shape.schema().name().toString());
    Definitions.write(out, shape.schema().options());
    out.putList(
        shape.schema().families(),
        family -> {
          out.putBytes(family.name());
          Definitions.write(out, family.options());
          out.putVarint(requireNonNull(shape.familyIds().get(family.name())));
        });
    out.putList(
        shape.regions(),
        region -> {
          out.putBytes(region.range().start());
          out.putBytes(region.range().end());
          out.putVarint(region.id());
          out.putVarint(region.bucket().index());
          out.putVarint(region.bucket().count());
        });
    return Bytes.wrap(out.toArray());
  }
}
