package basalt.storage.io;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A kind of {@link SealedFile} that much else depends on, and that is therefore kept twice: under
 * its name, and under that with {@link #COPY_SUFFIX}. Either is enough.
 *
 * @param sinceVersion files of an earlier format version were written without a copy
 */
public record MirroredFile(Format format, int sinceVersion) {
  public static final String COPY_SUFFIX = ".copy";

  private static final Logger LOG = LoggerFactory.getLogger(MirroredFile.class);

  /**
   * What a file holds.
   *
   * @param isTwice whether both are there and sound
   * @param damage what is wrong with one of the two, unless it was never written
   */
  public record Found<T>(T content, boolean isTwice, Optional<String> damage) {}

  /** The bytes of one that is sound, and the other's path and fault if it has one. */
  private record Loaded(Bytes bytes, String otherPath, @Nullable Exception otherFault) {}

  /**
   * Writes both, and leaves syncing the folder to the caller. Of several processes that race for a
   * name, one succeeds.
   *
   * @param writer goes into the temporary names. Empty if there is no race.
   */
  public void write(Disk disk, String path, String writer, Consumer<Encoder> body)
      throws IOException {
    byte[] bytes = SealedFile.encode(format, body);
    String ending = writer + SealedFile.TEMPORARY_SUFFIX;
    List<String> both = List.of(path, path + COPY_SUFFIX);
    FileWork.forEach(disk, both, one -> SealedFile.store(disk, one + ending, bytes));
    if (writer.isEmpty()) {
      FileWork.forEach(disk, both, one -> disk.rename(one + ending, one));
    } else {
      // In turn, so that the first rename decides the race.
      for (String one : both) {
        disk.rename(one + ending, one);
      }
    }
  }

  /** Throws DAMAGED if neither is sound, and {@link NoSuchFileException} if neither is there. */
  public <T> Found<T> read(Disk disk, String path, SealedFile.Parser<T> body) throws IOException {
    Loaded loaded = load(disk, path);
    String name = disk.describe(path);
    T content = SealedFile.parse(loaded.bytes().array(), name, format, body);
    Exception fault = loaded.otherFault();
    boolean wasWritten =
        fault instanceof BasaltException
            || (fault != null
                && format.checkHeader(new Decoder(loaded.bytes().array()), name) >= sinceVersion
                && !isUnfinished(disk, loaded.otherPath()));
    return new Found<>(
        content,
        fault == null,
        Optional.ofNullable(wasWritten ? fault : null)
            .map(cause -> describe(disk, loaded.otherPath(), cause) + " Its copy is whole."));
  }

  /** The same, but reads the copy only if it has to. */
  public <T> T readEither(Disk disk, String path, SealedFile.Parser<T> body) throws IOException {
    try {
      return SealedFile.parse(
          SealedFile.load(disk, path, format), disk.describe(path), format, body);
    } catch (NoSuchFileException | BasaltException e) {
      return read(disk, path, body).content();
    }
  }

  /** Writes anew whichever of the two is not sound. Nothing else may be writing them. */
  public void mend(Disk disk, String path) throws IOException {
    Loaded loaded = load(disk, path);
    if (loaded.otherFault() != null) {
      String temporary = loaded.otherPath() + SealedFile.TEMPORARY_SUFFIX;
      SealedFile.store(disk, temporary, loaded.bytes().array());
      disk.delete(loaded.otherPath());
      disk.rename(temporary, loaded.otherPath());
      disk.syncFolder(Disk.folderOf(path));
      LOG.debug("Wrote {} from its copy", disk.describe(loaded.otherPath()));
    }
  }

  private Loaded load(Disk disk, String path) throws IOException {
    byte[] sound = null;
    Map<String, Exception> faults = new LinkedHashMap<>();
    for (String one : List.of(path, path + COPY_SUFFIX)) {
      try {
        byte[] bytes = SealedFile.load(disk, one, format);
        sound = sound == null ? bytes : sound;
      } catch (NoSuchFileException e) {
        faults.put(one, e);
      } catch (BasaltException e) {
        faults.put(one, Format.requireDamage(e));
      }
    }
    if (sound != null) {
      String other = faults.keySet().stream().findFirst().orElse(path);
      return new Loaded(Bytes.wrap(sound), other, faults.get(other));
    }
    if (faults.values().stream().allMatch(NoSuchFileException.class::isInstance)) {
      throw new NoSuchFileException(disk.describe(path));
    }
    throw ErrorCode.DAMAGED.exception(
        "%s",
        faults.entrySet().stream()
            .map(fault -> describe(disk, fault.getKey(), fault.getValue()))
            .collect(Collectors.joining(" ")));
  }

  private String describe(Disk disk, String path, Exception fault) {
    return (fault instanceof BasaltException damage ? damage : format.missing(disk.describe(path)))
        .getMessage();
  }

  /** Whether a crash came between the two renames. */
  private static boolean isUnfinished(Disk disk, String path) throws IOException {
    String folder = Disk.folderOf(path);
    return disk.list(folder).stream()
        .anyMatch(
            name ->
                (folder + "/" + name).startsWith(path)
                    && name.endsWith(SealedFile.TEMPORARY_SUFFIX));
  }
}
