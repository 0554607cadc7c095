package basalt.storage.compaction;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Picks neighbouring files of similar size to merge, so that each byte is rewritten about once for
 * each fourfold growth of its store.
 */
public final class TieredPolicy {
  private static final int MIN_FILES = 4;
  private static final int MAX_FILES = 16;

  /** Past this many files, reads suffer enough to merge some whatever their sizes. */
  private static final int CROWDED_FILES = 12;

  /** From this many files, the newest do not wait for a long merge to end, or for a turn. */
  private static final int BACKLOG_FILES = 20;

  private static final int MIN_BACKLOG_RUN = 8;

  /** A file below this size is always worth merging. */
  private static final long SMALL_BYTES = 1 << 20;

  /**
   * Rewriting this much costs about half of a scan's seek in one cached file. Not all of it is
   * saved, since the next flush adds a file again.
   */
  private static final long BYTES_PER_SEEK = 256;

  /** What a new file and its manifest cost, in the same terms. */
  private static final long BYTES_PER_REWRITE = 1 << 20;

  /** The files at positions {@code from} up to, but not including, {@code to}. */
  public record Run(int from, int to) {}

  private TieredPolicy() {}

  /** Takes the sizes of a store's files, newest first. */
  public static Optional<Run> choose(long[] sizes) {
    for (int from = 0; from + MIN_FILES <= sizes.length; from++) {
      for (int to = Math.min(sizes.length, from + MAX_FILES); to >= from + MIN_FILES; to--) {
        long largest = Arrays.stream(sizes, from, to).max().orElseThrow();
        if (largest <= Math.max(SMALL_BYTES, total(sizes, from, to) - largest)) {
          return Optional.of(new Run(from, to));
        }
      }
    }
    if (sizes.length <= CROWDED_FILES) {
      return Optional.empty();
    }
    return IntStream.rangeClosed(0, sizes.length - MIN_FILES)
        .mapToObj(from -> new Run(from, from + MIN_FILES))
        .min(Comparator.comparingLong(run -> total(sizes, run.from(), run.to())));
  }

  /** Whether {@link #chooseBacklog} would pick any of so many files. */
  public static boolean hasBacklog(int files, int newest) {
    return files >= BACKLOG_FILES && newest >= MIN_BACKLOG_RUN;
  }

  /**
   * Picks among the newest files of a store that has far too many, to be rid of each for the fewest
   * bytes rewritten.
   *
   * @param newest how many of the files may be picked
   */
  public static Optional<Run> chooseBacklog(long[] sizes, int newest) {
    if (!hasBacklog(sizes.length, newest)) {
      return Optional.empty();
    }
    return IntStream.range(0, newest)
        .boxed()
        .flatMap(
            from ->
                IntStream.rangeClosed(from + MIN_BACKLOG_RUN, Math.min(newest, from + MAX_FILES))
                    .mapToObj(to -> new Run(from, to)))
        .min(
            Comparator.comparingLong(
                run -> total(sizes, run.from(), run.to()) / (run.to() - run.from() - 1)));
  }

  /**
   * Picks the newest files, if scans have spent more on seeking in each of them than merging them
   * costs. A file's seeks are those that had to go on to an older file.
   */
  public static Optional<Run> chooseForScans(long[] sizes, long[] seeks) {
    for (int to = Math.min(sizes.length, MAX_FILES); to >= 2; to--) {
      if (total(seeks, 0, to - 1) * BYTES_PER_SEEK >= total(sizes, 0, to) + BYTES_PER_REWRITE) {
        return Optional.of(new Run(0, to));
      }
    }
    return Optional.empty();
  }

  private static long total(long[] values, int from, int to) {
    return Arrays.stream(values, from, to).sum();
  }
}
