package basalt.transfer;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.storage.bulk.PackedRows;
import basalt.storage.cell.StoredCell;
import basalt.storage.hfile.HfileMerge;
import basalt.storage.io.Disk;
import basalt.storage.io.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Loads a folder as {@code HFileOutputFormat2} writes it: a folder of HFiles for each family. */
public final class HfileImport {
  public static final String FILES = "files read";

  private HfileImport() {}

  /** Creates the table if it does not exist. The files are only read. */
  public static Counts run(Path folder, Database database, TableName name, Progress progress)
      throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path family : visible(folder)) {
      files.addAll(Files.isDirectory(family) ? visible(family) : List.of());
    }
    if (files.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s has no HFiles. It should have a folder of them for each family.", folder);
    }
    if (database.admin().findTable(name).isEmpty()) {
      // The files do not say how many versions their table kept, so none is given up.
      database
          .admin()
          .createTable(
              new TableSchema(
                  name,
                  files.stream()
                      .map(HfileImport::familyOf)
                      .distinct()
                      .map(
                          family ->
                              new FamilySchema(
                                  family,
                                  Options.NONE.with(
                                      "VERSIONS", Integer.toString(Integer.MAX_VALUE))))
                      .toList(),
                  Options.NONE),
              List.of());
      progress.note("Created table " + name + ", which keeps all versions.");
    }
    return BulkLoad.run(
        database, name, progress, load -> send(LocalDisk.view(folder), files, load, progress));
  }

  private static Counts send(Disk disk, List<Path> files, BulkLoad load, Progress progress)
      throws IOException {
    try (HfileMerge merge = new HfileMerge()) {
      for (Path file : files) {
        merge.open(disk, file.toAbsolutePath().toString(), familyOf(file));
      }
      Bytes row = Bytes.EMPTY;
      long rows = 0;
      long cells = 0;
      for (StoredCell cell = merge.next(); cell != null; cell = merge.next()) {
        if (cell.compareRow(row) != 0) {
          row = cell.copyRow();
          progress.count(++rows, Importer.ROWS);
        }
        PackedRows.write(load.next(row), row, List.of(cell.toCell(row)));
        cells++;
      }
      return new Counts()
          .add(FILES, files.size())
          .add(Importer.ROWS, rows)
          .add(Importer.CELLS, cells);
    }
  }

  private static Bytes familyOf(Path file) {
    return Bytes.of(file.getName(file.getNameCount() - 2).toString());
  }

  /** Leaves out Hadoop's own files, such as _SUCCESS and checksums. */
  private static List<Path> visible(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw ErrorCode.INVALID_ARGUMENT.exception("%s is not a folder.", folder);
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(entry -> !entry.getFileName().toString().matches("[._].*"))
          .sorted()
          .toList();
    }
  }
}
