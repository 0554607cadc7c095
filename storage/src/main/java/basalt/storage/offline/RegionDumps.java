package basalt.storage.offline;

import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.SealedFile;
import basalt.storage.manifest.Manifest;
import basalt.storage.write.LogRecord;
import java.io.IOException;
import java.util.function.Consumer;

/** Manifests and log records as text. */
public final class RegionDumps {
  private RegionDumps() {}

  public static boolean isManifest(byte[] start) {
    return Manifest.FORMAT.matches(start);
  }

  public static void printManifest(Disk disk, String path, Consumer<String> out)
      throws IOException {
    Manifest manifest = SealedFile.read(disk, path, Manifest.FORMAT, in -> Manifest.read(in, 1));
    out.accept(
        "Manifest up to sequence %s, with %s files"
            .formatted(manifest.flushedSequence(), manifest.entries().size()));
    for (Manifest.Entry entry : manifest.entries()) {
      out.accept(
          "family=%s file=%s bytes=%s cells=%s from='%s' to='%s'"
              .formatted(
                  entry.familyId(),
                  entry.path(),
                  entry.fileBytes(),
                  entry.summary().cellCount(),
                  entry.range().start(),
                  entry.range().end()));
    }
  }

  public static void printRecord(Decoder in, Consumer<String> out) {
    LogRecord record = LogRecord.readHeader(in);
    record.forEachCell(
        in,
        (familyId, cell) ->
            out.accept(
                "region=" + record.regionId() + " family=" + familyId + " " + cell.describe()));
  }
}
