package basalt.transfer;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.Snapshot;
import basalt.api.admin.TableStatus;
import basalt.api.schema.CoprocessorSpec;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.storage.hfile.HfileWriter;
import basalt.storage.hfile.SnapshotRegion;
import basalt.storage.io.Disk;
import basalt.wire.admin.SnapshotManifest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Writes a snapshot as HBase's {@code ExportSnapshot} would. It scans a clone, so the files hold
 * what a read shows, and no marker whose meaning could differ on HBase.
 */
public final class SnapshotExport {
  public static final String REGIONS = "regions exported";

  /** Marks a region whose files are complete, until the manifest lists them. */
  private static final String DONE = ".done";

  private static final int MAX_SCANS = 8;

  private final Database database;
  private final Snapshot snapshot;
  private final Disk root;
  private final Progress progress;
  private final RegionJobs jobs;

  /** Differs between snapshots of one name. */
  private final String identity;

  private final TableName clone;

  public SnapshotExport(Database database, String name, Disk root, Progress progress) {
    this.database = database;
    this.snapshot = database.admin().snapshot(name);
    this.root = root;
    this.progress = progress;
    jobs = new RegionJobs(progress, Importer.ROWS);
    identity = hashOf(name + " " + snapshot.table() + " " + snapshot.createdMillis());
    clone = new TableName(snapshot.table().namespace(), "exporting-" + identity);
  }

  public Counts run() throws IOException {
    String folder = HbaseSnapshot.SNAPSHOTS + "/" + snapshot.name();
    if (!root.list(folder).isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.exception("%s exists already.", root.describe(folder));
    }
    dropClone();
    database.admin().cloneSnapshot(snapshot.name(), clone);
    try {
      TableSchema schema = withoutCoprocessors();
      List<RegionInfo> regions = regions();
      Counts totals = new Counts().add(REGIONS, 0);
      jobs.run(regions, MAX_SCANS, region -> export(region, schema), totals::addAll);
      List<SnapshotManifest.Region> listed = new ArrayList<>();
      for (RegionInfo region : regions) {
        listed.add(new SnapshotManifest.Region(region, filesOf(region, schema)));
      }
      publish(new SnapshotManifest(schema, listed, List.of()), folder);
      for (RegionInfo region : regions) {
        root.delete(folderOf(region) + "/" + DONE);
      }
      return totals;
    } finally {
      dropClone();
    }
  }

  private void dropClone() {
    Admin admin = database.admin();
    admin
        .findTable(clone)
        .filter(TableStatus::enabled)
        .ifPresent(table -> admin.disableTable(clone));
    admin.findTable(clone).ifPresent(table -> admin.deleteTable(clone));
  }

  /** Observers could change what the scan sees, and a class that HBase lacks stops its servers. */
  private TableSchema withoutCoprocessors() {
    TableSchema schema = database.admin().table(clone).schema();
    SortedMap<Bytes, Bytes> attributes = new TreeMap<>(schema.options().attributes());
    attributes.keySet().removeIf(key -> CoprocessorSpec.isKey(key.toText()));
    SortedMap<String, String> configuration = new TreeMap<>(schema.options().configuration());
    configuration.keySet().removeIf(CoprocessorSpec::isKey);
    Options options = new Options(attributes, configuration);
    if (!options.equals(schema.options())) {
      database.admin().modifyTable(new TableSchema(clone, schema.families(), options));
      progress.note("The table's coprocessors are left out.");
    }
    return new TableSchema(snapshot.table(), schema.families(), options);
  }

  /** A salted table is cut wherever one of its buckets is. */
  private List<RegionInfo> regions() {
    List<Bytes> starts =
        database.admin().regions(clone).stream()
            .map(location -> location.region().range().start())
            .distinct()
            .sorted()
            .toList();
    return IntStream.range(0, starts.size())
        .mapToObj(
            i ->
                new KeyRange(
                    starts.get(i), i + 1 < starts.size() ? starts.get(i + 1) : Bytes.EMPTY))
        .map(range -> new RegionInfo(snapshot.table(), range, snapshot.createdMillis()))
        .toList();
  }

  private Counts export(RegionInfo region, TableSchema schema) throws IOException {
    String done = folderOf(region) + "/" + DONE;
    // The clone may have split since an earlier run, and a region's folder names only its start.
    byte[] mark = Bytes.of(identity).concat(region.range().end()).array();
    if (root.list(folderOf(region)).contains(DONE) && isSame(done, mark)) {
      return new Counts();
    }
    root.delete(done);
    Counts counts = new Counts().add(REGIONS, 1).add(Importer.ROWS, 0);
    Map<Bytes, HfileWriter> files = new HashMap<>();
    Scan scan = Scan.of(region.range()).select(TableCopy.EVERY_VERSION);
    try (RowScanner parts = database.table(clone).scanInParts(scan)) {
      Bytes previous = Bytes.EMPTY;
      for (Row part : parts) {
        if (!part.key().equals(previous)) {
          previous = part.key();
          counts.add(Importer.ROWS, 1);
          jobs.countRow();
        }
        for (Cell cell : part.cells()) {
          HfileWriter file = files.get(cell.family());
          if (file == null) {
            file = new HfileWriter(replace(pathOf(fileOf(region, cell.family()))));
            files.put(cell.family(), file);
          }
          file.add(cell);
        }
        counts.add(Importer.CELLS, part.cells().size());
      }
      for (Map.Entry<Bytes, HfileWriter> file : files.entrySet()) {
        file.getValue().finish();
        root.syncFolder(Disk.folderOf(pathOf(fileOf(region, file.getKey()))));
      }
      for (FamilySchema family : schema.families()) {
        if (!files.containsKey(family.name())) {
          root.delete(pathOf(fileOf(region, family.name())));
        }
      }
    } finally {
      for (HfileWriter file : files.values()) {
        file.close();
      }
    }
    write(done, mark);
    return counts;
  }

  private boolean isSame(String path, byte[] content) throws IOException {
    return root.read(path, file -> Arrays.equals(HbaseSnapshot.readAll(file), content));
  }

  private List<SnapshotManifest.Hfile> filesOf(RegionInfo region, TableSchema schema)
      throws IOException {
    List<SnapshotManifest.Hfile> files = new ArrayList<>();
    for (FamilySchema family : schema.families()) {
      SnapshotManifest.Hfile file = fileOf(region, family.name());
      if (root.list(Disk.folderOf(pathOf(file))).contains(file.name())) {
        files.add(file);
      }
    }
    return files;
  }

  /** The snapshot appears whole, and only once its files are. */
  private void publish(SnapshotManifest manifest, String folder) throws IOException {
    String unfinished = HbaseSnapshot.SNAPSHOTS + "/.tmp/" + snapshot.name();
    write(unfinished + "/" + HbaseSnapshot.MANIFEST, manifest.encode());
    write(unfinished + "/.snapshotinfo", SnapshotManifest.describe(snapshot));
    root.syncFolder(unfinished);
    root.rename(unfinished, folder);
    root.syncFolder(HbaseSnapshot.SNAPSHOTS);
  }

  /** HBase caches blocks by the name of their file alone, so no two may have the same. */
  private SnapshotManifest.Hfile fileOf(RegionInfo region, Bytes family) {
    String name = hashOf(identity + region.encodedName() + family);
    return new SnapshotManifest.Hfile(
        region.table(), region.encodedName(), family, name, region.range());
  }

  private static String hashOf(String text) {
    return UUID.nameUUIDFromBytes(Bytes.of(text).array()).toString().replace("-", "");
  }

  private static String pathOf(SnapshotManifest.Hfile file) {
    return SnapshotRegion.ARCHIVE + file.path();
  }

  private String folderOf(RegionInfo region) {
    TableName table = region.table();
    return SnapshotRegion.ARCHIVE
        + String.join("/", table.namespace(), table.qualifier(), region.encodedName());
  }

  private Disk.Writer replace(String path) throws IOException {
    root.delete(path);
    return root.create(path);
  }

  private void write(String path, byte[] content) throws IOException {
    try (Disk.Writer file = replace(path)) {
      file.append(content, 0, content.length);
      file.finish();
    }
  }
}
