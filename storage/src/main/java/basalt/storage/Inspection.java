package basalt.storage;

import basalt.api.ErrorCode;
import basalt.storage.file.StoreFile;
import basalt.storage.file.StoreFileCheck;
import basalt.storage.io.Disk;
import basalt.storage.log.LogReader;
import basalt.storage.offline.RegionDumps;
import java.io.IOException;
import java.util.function.Consumer;

/** Prints a store file, log segment or manifest, a line at a time. */
public final class Inspection {
  private Inspection() {}

  /** Tells the kind of file by its first bytes. Damage throws, after all that could be read. */
  public static void print(Disk disk, String path, Consumer<String> out) throws IOException {
    byte[] magic = new byte[Integer.BYTES];
    long size;
    try (Disk.Reader file = disk.open(path)) {
      size = file.size();
      file.read(0, magic, 0, (int) Math.min(size, magic.length));
    }
    if (StoreFile.FORMAT.matches(magic)) {
      out.accept("Store file of " + size + " bytes: " + StoreFileCheck.summaryOf(disk, path));
      StoreFileCheck.read(disk, path, size, cell -> out.accept(cell.describe()));
    } else if (LogReader.isSegment(magic)) {
      out.accept("Log segment");
      LogReader.readSegment(disk, path, record -> RegionDumps.printRecord(record, out));
    } else if (RegionDumps.isManifest(magic)) {
      RegionDumps.printManifest(disk, path, out);
    } else {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s does not start as a store file, log segment or manifest does.", disk.describe(path));
    }
  }
}
