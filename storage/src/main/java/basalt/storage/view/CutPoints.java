package basalt.storage.view;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.storage.memtable.Memtable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds keys that cut a range into parts of like size, from a sample of its rows. */
public final class CutPoints {
  private static final int MAX_PARTS = 1024;
  private static final int SAMPLES_PER_PART = 8;

  /** Each is a read of a block. */
  private static final int ENOUGH_SAMPLES = 256;

  private static final int MEMTABLE_SAMPLES_PER_PART = 64;

  /** A row, and the bytes that it stands for. */
  private record Sample(Bytes row, double bytes) {}

  private CutPoints() {}

  public static List<Bytes> of(List<Store> stores, KeyRange range, int wantedParts) {
    int parts = Math.min(wantedParts, MAX_PARTS);
    if (parts < 2) {
      return List.of();
    }
    List<Sample> samples = new ArrayList<>();
    sampleFiles(
        stores,
        range,
        Math.max(2 * parts, Math.min(parts * SAMPLES_PER_PART, ENOUGH_SAMPLES)),
        samples);
    for (Store store : stores) {
      for (Memtable memtable : store.memtables()) {
        List<Bytes> rows = memtable.sampleRows(parts * MEMTABLE_SAMPLES_PER_PART);
        rows.forEach(row -> samples.add(new Sample(row, 1.0 * memtable.sizeBytes() / rows.size())));
      }
    }
    samples.removeIf(sample -> !range.contains(sample.row()));
    samples.sort(Comparator.comparing(Sample::row));
    double partBytes = samples.stream().mapToDouble(Sample::bytes).sum() / parts;
    List<Bytes> cuts = new ArrayList<>();
    Bytes last = samples.isEmpty() ? range.start() : samples.get(0).row();
    double passedBytes = 0;
    for (Sample sample : samples) {
      if (passedBytes + sample.bytes() / 2 >= (cuts.size() + 1) * partBytes
          && cuts.size() + 1 < parts
          && !sample.row().equals(last)) {
        last = sample.row();
        cuts.add(last);
      }
      passedBytes += sample.bytes();
    }
    return cuts;
  }

  private static void sampleFiles(
      List<Store> stores, KeyRange range, int count, List<Sample> samples) {
    Map<Slice, Long> sizes = new HashMap<>();
    for (Store store : stores) {
      for (Slice slice : store.slices()) {
        KeyRange usable = slice.range().intersect(range);
        if (usable.overlaps(slice.file().summary().rows())) {
          sizes.put(slice, slice.file().bytesIn(usable));
        }
      }
    }
    double total = sizes.values().stream().mapToDouble(Long::doubleValue).sum();
    sizes.forEach(
        (slice, bytes) -> {
          int share = (int) Math.ceil(count * (bytes / total));
          for (Bytes row : slice.file().sampleRows(slice.range().intersect(range), share)) {
            samples.add(new Sample(row, 1.0 * bytes / share));
          }
        });
  }
}
