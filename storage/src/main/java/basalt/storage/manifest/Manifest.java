package basalt.storage.manifest;

import basalt.api.ChangeCursor;
import basalt.api.KeyRange;
import basalt.storage.file.FileSummary;
import basalt.storage.file.StoreFile;
import basalt.storage.file.StoreFiles;
import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import basalt.storage.io.Format;
import basalt.storage.io.MirroredFile;
import basalt.storage.transaction.Intent;
import basalt.storage.view.Slice;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * The files of a region. Publishing one commits a flush or compaction; the newest counts.
 *
 * @param flushedSequence the last write that the files cover; the log has only later ones to add
 * @param lastStamp the latest time that the server has put on a cell
 * @param createdMillis when the region was first opened, or the oldest of those that it came from;
 *     0 if that is not known
 * @param lastMajorMillis 0 if there has been no major compaction
 * @param settledBelow in this manifest's epoch, files with lower numbers are no longer being
 *     written
 * @param entries newest first within each family
 * @param intents those that were open at the last flushed write
 */
public record Manifest(
    long flushedSequence,
    long lastStamp,
    long createdMillis,
    long lastMajorMillis,
    long settledBelow,
    List<Entry> entries,
    History history,
    List<Intent> intents,
    ChangeHistory changes) {
  public static final Format FORMAT = new Format("Manifest", "BMAN", 2, 1);
  static final MirroredFile FILE = new MirroredFile(FORMAT, 2);
  static final Manifest EMPTY =
      new Manifest(0, 0, 0, 0, 0, List.of(), History.WHOLE, List.of(), ChangeHistory.NONE);

  /** A {@link Slice}, with what is needed to use its file unopened. */
  public record Entry(
      long familyId,
      String path,
      long fileBytes,
      FileSummary summary,
      KeyRange range,
      long sliceBytes) {
    public StoreFile acquire(StoreFiles files) {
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
    return settledWith(others, 0);
  }

  public Manifest settledWith(List<Entry> others, long below) {
    return new Manifest(
        flushedSequence,
        lastStamp,
        createdMillis,
        lastMajorMillis,
        below,
        others,
        history,
        intents,
        changes);
  }

  /** Returns it with a note that the cells of one of its files are gone, wholly or in part. */
  public Manifest afterLosing(Entry lost) {
    return new Manifest(
        flushedSequence,
        lastStamp,
        createdMillis,
        lastMajorMillis,
        settledBelow,
        entries,
        history,
        intents,
        changes.afterDropping(lost.familyId(), ChangeCursor.endOf(lost.summary().maxTimestamp())));
  }

  /** Leaves syncing the folder to the caller. */
  public void store(Disk disk, String path) throws IOException {
    FILE.write(
        disk,
        path,
        "",
        out -> {
          write(out);
          out.putVarint(history.cellsSince());
          out.putVarint(history.markersSince());
          out.putVarint(history.snapshotsSince());
          out.putList(intents, intent -> out.putBytes(intent.encode()));
          changes.write(out);
        });
  }

  /** Writes the body of format version 1, which is also what a backup holds. */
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

  public static Manifest read(Decoder in, int version) {
    long flushedSequence = in.getVarint();
    return new Manifest(
        flushedSequence,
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
                    in.getVarint())),
        version == 1
            ? new History(flushedSequence, flushedSequence, flushedSequence)
            : new History(in.getVarint(), in.getVarint(), in.getVarint()),
        version == 1 ? List.of() : in.getList(() -> Intent.decode(in.getBytes())),
        version == 1 ? ChangeHistory.NONE : ChangeHistory.read(in));
  }
}
