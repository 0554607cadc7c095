package basalt.server.control;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.schema.ChangeStream;
import basalt.master.Catalog;
import basalt.master.SnapshotChanges;
import basalt.master.SnapshotEntry;
import basalt.runtime.Clock;
import basalt.runtime.NodeRuntime;
import basalt.server.catalog.BackupEntry;
import basalt.storage.bulk.Definitions;
import basalt.storage.bulk.SnapshotImage;
import basalt.storage.file.StoreFileCheck;
import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import basalt.storage.manifest.FrozenRegions;
import basalt.storage.manifest.Manifests;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/**
 * The master's side of {@link SnapshotImage#SERVICE}. Each call may be repeated. Safe for many
 * threads.
 */
public final class Backups implements Closeable {
  private static final int MAX_UPLOADS = 8;
  private static final String PLACEHOLDER_PREFIX = "restoring-";

  private static final class Upload {
    final Disk.Writer file;
    long written;

    Upload(Disk.Writer file) {
      this.file = file;
    }
  }

  private final Master master;
  private final Disk disk;
  private final Clock clock;
  private final CatalogDefinitions definitions;

  /** By path, oldest first. */
  private final Map<String, Upload> uploads = new LinkedHashMap<>();

  public Backups(Master master, Disk disk, NodeRuntime runtime) {
    clock = runtime.clock();
    definitions = new CatalogDefinitions(runtime.random());
    this.master = master;
    this.disk = disk;
  }

  public Bytes call(String method, Bytes request) throws IOException {
    Catalog catalog = master.catalog();
    Decoder in = new Decoder(request.array());
    return switch (method) {
      case SnapshotImage.DESCRIBE -> Encoder.encode(describe(catalog, in.getText())::write);
      case SnapshotImage.READ -> read(in.getText(), in.getVarint());
      case SnapshotImage.BEGIN -> begin(entryOf(SnapshotImage.read(in)), placeholderOf(request));
      case SnapshotImage.CHECK -> check(incomingPath(catalog, in), in.getVarint());
      case SnapshotImage.WRITE ->
          write(incomingPath(catalog, in), in.getVarint(), in.getVarint(), in.getBytes());
      case SnapshotImage.FINISH -> finish(catalog, SnapshotImage.read(in), placeholderOf(request));
      case Definitions.READ -> define();
      case Definitions.KEEP_CHANGES -> keepChanges(TableName.of(in.getText()), in.getVarint());
      default ->
          throw ErrorCode.UNSUPPORTED.exception(
              "A backup has no step '%s'.", Bytes.of(method).brief());
    };
  }

  private Bytes define() {
    // The time comes first, so that no change before it is missing.
    long millis = clock.millis();
    Catalog catalog = master.catalog();
    return Encoder.encode(
        out -> {
          out.putText(catalog.clusterId());
          out.putVarint(millis);
          definitions.of(catalog).write(out);
        });
  }

  /** A client that sent a whole schema could undo a change that was made meanwhile. */
  private Bytes keepChanges(TableName table, long seconds) {
    master.alterTable(
        table,
        schema ->
            ChangeStream.retentionOf(schema) > 0
                ? schema
                : schema.with(ChangeStream.RETENTION, Long.toString(seconds)));
    return Bytes.EMPTY;
  }

  private SnapshotImage describe(Catalog catalog, String name) throws IOException {
    SnapshotEntry entry = SnapshotChanges.entry(catalog, name);
    FrozenRegions regions =
        FrozenRegions.of(
            new Manifests(disk), entry.layout().regions(), entry.layout().familyIds().values());
    return new SnapshotImage(
        name,
        entry.snapshot().table(),
        regions.files(catalog.clusterId()),
        BackupEntry.encode(entry),
        regions.encode());
  }

  private Bytes read(String path, long offset) throws IOException {
    try (Disk.Reader file = disk.open(requireStoreFile(path))) {
      byte[] chunk =
          new byte
              [(int)
                  Math.min(
                      SnapshotImage.CHUNK_BYTES,
                      file.size() - Objects.checkIndex(offset, file.size()))];
      file.read(offset, chunk, 0, chunk.length);
      return Bytes.wrap(chunk);
    } catch (NoSuchFileException e) {
      throw ErrorCode.SNAPSHOT_NOT_FOUND.exception(
          "%s is gone. Was its snapshot deleted meanwhile?", path);
    }
  }

  static String requireStoreFile(String path) {
    if (!FrozenRegions.isStoreFile(path)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "'%s' is not a store file.", Bytes.of(path).brief());
    }
    return path;
  }

  private Bytes begin(SnapshotEntry source, String placeholder) {
    master.apply(catalog -> SnapshotChanges.beginImport(catalog, source, placeholder));
    return Bytes.of(master.catalog().snapshots().containsKey(placeholder) ? placeholder : "");
  }

  private synchronized Bytes check(String path, long sizeBytes) throws IOException {
    endUpload(path);
    try {
      StoreFileCheck.check(disk, path, sizeBytes);
      return Bytes.wrap(new byte[1]);
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.DAMAGED) {
        throw e;
      }
      disk.delete(path);
      return Bytes.EMPTY;
    }
  }

  /**
   * A chunk that does not follow the last is dropped. The check after the last chunk shows if one
   * was needed.
   */
  private synchronized Bytes write(String path, long sizeBytes, long offset, Bytes chunk)
      throws IOException {
    if (offset == 0) {
      endUpload(path);
      if (uploads.size() == MAX_UPLOADS) {
        endUpload(uploads.keySet().iterator().next());
      }
      disk.delete(path);
      uploads.put(path, new Upload(disk.create(path)));
    }
    Upload upload = uploads.get(path);
    if (upload != null && upload.written == offset) {
      upload.file.append(chunk.array(), 0, chunk.length());
      upload.written += chunk.length();
      if (upload.written >= sizeBytes) {
        upload.file.sync();
        endUpload(path);
      }
    }
    return Bytes.EMPTY;
  }

  private Bytes finish(Catalog catalog, SnapshotImage image, String placeholder)
      throws IOException {
    SnapshotEntry source = entryOf(image);
    SnapshotEntry target = catalog.snapshots().get(placeholder);
    if (target != null) {
      Map<Long, Long> familyIds = new HashMap<>();
      source
          .layout()
          .familyIds()
          .forEach(
              (family, id) ->
                  familyIds.put(id, requireNonNull(target.layout().familyIds().get(family))));
      FrozenRegions.decode(image.manifests()).publishAs(disk, target.layout().regions(), familyIds);
    }
    master.apply(current -> SnapshotChanges.finishImport(current, source.snapshot(), placeholder));
    return Bytes.EMPTY;
  }

  /** The same for each attempt to restore one image. */
  private static String placeholderOf(Bytes image) {
    return PLACEHOLDER_PREFIX + UUID.nameUUIDFromBytes(image.array());
  }

  private static SnapshotEntry entryOf(SnapshotImage image) {
    return BackupEntry.decode(image.catalogEntry());
  }

  private static String incomingPath(Catalog catalog, Decoder in) {
    String placeholder = in.getText();
    if (!placeholder.startsWith(PLACEHOLDER_PREFIX)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "'%s' is not being restored.", Bytes.of(placeholder).brief());
    }
    return FrozenRegions.incomingPath(
        SnapshotChanges.entry(catalog, placeholder).layout().regions().get(0), in.getSize());
  }

  private void endUpload(String path) throws IOException {
    Upload upload = uploads.remove(path);
    if (upload != null) {
      upload.file.close();
    }
  }

  @Override
  public synchronized void close() throws IOException {
    for (String path : List.copyOf(uploads.keySet())) {
      endUpload(path);
    }
  }
}
