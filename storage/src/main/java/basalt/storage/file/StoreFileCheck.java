package basalt.storage.file;

import basalt.api.Bytes;
import basalt.storage.cell.CellCursor;
import basalt.storage.cell.StoredCell;
import basalt.storage.io.Disk;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.function.Consumer;

/** Reads a whole store file, with no manifest, and so checks every checksum in it. */
public final class StoreFileCheck {

  private StoreFileCheck() {}

  /** Reads only the footer. */
  public static FileSummary summaryOf(Disk disk, String path) throws IOException {
    return disk.read(path, file -> Footer.read(file, file.size(), disk.describe(path)).summary());
  }

  /** Throws DAMAGED unless the file is there, of this size, and whole. */
  public static void check(Disk disk, String path, long sizeBytes) throws IOException {
    read(disk, path, sizeBytes, cell -> {});
  }

  /** Passes each cell to the consumer, in the file's order. */
  public static void read(Disk disk, String path, long sizeBytes, Consumer<StoredCell> out)
      throws IOException {
    FileSummary summary;
    try {
      summary = summaryOf(disk, path);
    } catch (NoSuchFileException e) {
      throw StoreFile.FORMAT.missing(disk.describe(path));
    }
    StoreFile file = StoreFile.apart(disk, path, sizeBytes, summary);
    try {
      CellCursor cursor = file.uncachedCursor();
      for (boolean row = cursor.seekRow(Bytes.EMPTY); row; row = cursor.nextRow()) {
        for (boolean column = cursor.firstColumn(); column; column = cursor.nextColumn()) {
          do {
            cursor.loadValue();
            out.accept(cursor);
          } while (cursor.nextVersion());
        }
      }
    } finally {
      file.release();
    }
  }
}
