package basalt.storage.region;

import basalt.api.KeyRange;
import basalt.storage.file.FileSummary;
import basalt.storage.file.StoreFile;
import basalt.storage.file.StoreFiles;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import basalt.storage.io.Format;
import java.util.List;
import java.util.Optional;

/**
 * The files of a region. Publishing one commits a flush or compaction; the newest counts.
 *
 * @param flushedSequence the last write that the files cover; the log has only later ones to add
 * @param lastStamp the latest time that the server has put on a cell
 * @param createdMillis when the region was created, or the oldest of those that it came from
 * @param lastMajorMillis 0 if there has been no major compaction
 * @param settledBelow in this manifest's epoch, files with lower numbers are no longer being
 *     written
 * @param entries newest first within each family
 */
record Manifest(
    long flushedSequence,
    long lastStamp,
    long createdMillis,
    long lastMajorMillis,
    long settledBelow,
    List<Entry> entries) {
  static final Format FORMAT = new Format("Manifest", "BMAN", 1);

  /** A {@link Slice}, with what is needed to use its file unopened. */
  record Entry(
      long familyId,
      String path,
      long fileBytes,
      FileSummary summary,
      KeyRange range,
      long sliceBytes) {
    StoreFile acquire(StoreFiles files) {
      return files.acquire(path, fileBytes, summary);
    }

    Optional<FileName> fileName() {
      return FileName.parse(path.substring(path.lastIndexOf('/') + 1));
    }
  }

  /**
   * Returns a manifest of other files, under which the sweeper spares all that bear the region's
   * id.
   */
  Manifest unsettledWith(List<Entry> others) {
    return new Manifest(flushedSequence, lastStamp, createdMillis, lastMajorMillis, 0, others);
  }

  void write(Encoder out) {
    out.putVarint(flushedSequence);
    out.putVarint(lastStamp);
    out.putVarint(createdMillis);
    out.putVarint(lastMajorMillis);
    out.putVarint(settledBelow);
    out.putList(
        entries,
        entry -> {
          out.putVarint(entry.familyId());
          out.putText(entry.path());
          out.putVarint(entry.fileBytes());
          entry.summary().write(out);
          out.putBytes(entry.range().start());
          out.putBytes(entry.range().end());
          out.putVarint(entry.sliceBytes());
        });
  }

  static Manifest read(Decoder in) {
    return new Manifest(
        in.getVarint(),
        in.getVarint(),
        in.getVarint(),
        in.getVarint(),
        in.getVarint(),
        in.getList(
            () ->
                new Entry(
                    in.getVarint(),
                    in.getText(),
                    in.getVarint(),
                    FileSummary.read(in),
                    new KeyRange(in.getBytes(), in.getBytes()),
                    in.getVarint())));
  }
}
