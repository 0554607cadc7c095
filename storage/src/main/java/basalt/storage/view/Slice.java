package basalt.storage.view;

import basalt.api.KeyRange;
import basalt.storage.file.StoreFile;
import basalt.storage.manifest.Manifest;

/**
 * The rows of a store file that one region may use. Splits, merges and snapshots share a file by
 * giving each user its own slice. In a local index's file, the range is that of the rows which the
 * entries stand for.
 *
 * @param sizeBytes an estimate, unless the slice is the whole file
 */
public record Slice(StoreFile file, KeyRange range, long sizeBytes) {
  public Manifest.Entry toEntry(long familyId) {
    return new Manifest.Entry(
        familyId, file.path(), file.sizeBytes(), file.summary(), range, sizeBytes);
  }
}
