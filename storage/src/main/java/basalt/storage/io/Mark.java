package basalt.storage.io;

import basalt.api.BasaltException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Says how far the files of another folder reach, so that their loss is noticed even if they were
 * the newest, or all. A mark lies apart from them, in {@code marks/FOLDER}.
 *
 * <p>Its numbers are in its name, as in {@code 3-17.mark}, so raising them takes only a rename.
 * They rise after the files exist, so a mark may lag but never leads. Of several, the highest
 * counts. One thread at a time.
 */
public final class Mark {
  public static final String PARENT = "marks";

  private static final Format FORMAT = new Format("Mark", "BMRK", 1);
  private static final String SUFFIX = ".mark";
  private static final Pattern NAME = Pattern.compile("\\d{1,18}(-\\d{1,18})*\\.mark");

  private final Disk disk;
  private final String folder;

  /** The numbers that are known to be on the disk. */
  private long @Nullable [] current;

  public Mark(Disk disk, String markedFolder) {
    this.disk = disk;
    folder = PARENT + "/" + markedFolder;
  }

  /** Returns the numbers, if there is a mark. */
  public Optional<long[]> find() throws IOException {
    return disk.list(folder).stream()
        .filter(NAME.asMatchPredicate())
        .map(Mark::numbersOf)
        .max(Arrays::compare);
  }

  /** Returns the body, unless that is damaged or the mark has moved on. */
  public <T> Optional<T> read(long[] numbers, Function<Decoder, T> body) throws IOException {
    try {
      return Optional.of(SealedFile.read(disk, pathOf(numbers), FORMAT, body));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (BasaltException e) {
      Format.requireDamage(e);
      return Optional.empty();
    }
  }

  /** Durably replaces the mark by a higher one. */
  public void write(long[] numbers, Consumer<Encoder> body) throws IOException {
    current = null;
    SealedFile.publish(disk, pathOf(numbers), FORMAT, body);
    current = numbers;
    for (String name : disk.list(folder)) {
      Matcher mark = NAME.matcher(name);
      if (mark.lookingAt() && Arrays.compare(numbersOf(mark.group()), numbers) < 0) {
        disk.delete(folder + "/" + name);
      }
    }
  }

  /**
   * Raises the numbers and keeps the body, which needs no free space. A power cut may undo it,
   * until {@link #sync}. Returns false if there is no mark.
   */
  public boolean raise(long[] numbers) throws IOException {
    long[] known = current == null ? find().orElse(null) : current;
    if (known == null) {
      return false;
    }
    current = null;
    try {
      disk.rename(pathOf(known), pathOf(numbers));
    } catch (NoSuchFileException | FileNotFoundException e) {
      return false;
    }
    current = numbers;
    return true;
  }

  public void sync() throws IOException {
    disk.syncFolder(folder);
  }

  /** Durably removes it. Call this before deleting the files that it speaks of. */
  public void delete() throws IOException {
    current = null;
    List<String> names = disk.list(folder);
    for (String name : names) {
      disk.delete(folder + "/" + name);
    }
    if (!names.isEmpty()) {
      sync();
    }
    disk.delete(folder);
  }

  private String pathOf(long[] numbers) {
    return Arrays.stream(numbers)
        .mapToObj(Long::toString)
        .collect(Collectors.joining("-", folder + "/", SUFFIX));
  }

  private static long[] numbersOf(String name) {
    return Arrays.stream(name.replace(SUFFIX, "").split("-", -1))
        .mapToLong(Long::parseLong)
        .toArray();
  }
}
