package basalt.transfer.backup;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.runtime.Randomness;
import basalt.storage.bulk.Definitions;
import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import basalt.storage.io.Format;
import basalt.storage.io.MirroredFile;
import basalt.storage.io.SealedFile;
import basalt.transfer.Counts;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The files that a folder of backups has beside its snapshots: the {@link History}, and the
 * definitions and changes that it names. One thread at a time.
 */
public final class HistoryFolder {
  private static final String HISTORY = "history";
  private static final String DEFINITIONS = "definitions";
  private static final String CHANGES = "changes";
  private static final MirroredFile HISTORY_FILE =
      new MirroredFile(new Format("History of backups", "BHIS", 1), 1);
  private static final MirroredFile DEFINITIONS_FILE =
      new MirroredFile(new Format("File of definitions", "BDEF", 1), 1);
  private static final Format CHANGE_FILE = new Format("File of changes", "BCHG", 1);
  private static final Pattern OWN_FILE =
      Pattern.compile("(\\d{1,18})\\.(history|definitions|changes)(\\..*)?");

  private final Disk disk;

  /** Of the history that was last read or written, or 0. */
  private long number;

  public HistoryFolder(Disk disk) {
    this.disk = disk;
  }

  String describe() {
    return disk.describe("");
  }

  /** Whether a backup of tables has begun here. */
  public boolean exists() throws IOException {
    return newest() > 0 || !disk.list(DEFINITIONS).isEmpty();
  }

  private long newest() throws IOException {
    return disk.list(HISTORY).stream()
        .filter(name -> !name.endsWith(SealedFile.TEMPORARY_SUFFIX))
        .flatMapToLong(name -> numberOf(name).stream())
        .max()
        .orElse(0);
  }

  private static OptionalLong numberOf(String name) {
    Matcher parts = OWN_FILE.matcher(name);
    return parts.matches() ? OptionalLong.of(Long.parseLong(parts.group(1))) : OptionalLong.empty();
  }

  private static String pathOf(String kind, long number) {
    return kind + "/" + number + "." + kind;
  }

  private static String folderOf(long chain) {
    return CHANGES + "/" + Long.toHexString(chain);
  }

  private static String pathOfChanges(long chain, long file) {
    return folderOf(chain) + "/" + file + "." + CHANGES;
  }

  /** Returns the newest history, also while a backup replaces it. */
  History read() throws IOException {
    return find().content();
  }

  private MirroredFile.Found<History> find() throws IOException {
    if (!exists()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s has no continuous backup, and none of a whole database.", describe());
    }
    while (true) {
      number = newest();
      try {
        MirroredFile.Found<History> found =
            HISTORY_FILE.read(
                disk, pathOf(HISTORY, number), (in, version) -> parse(in, History::read));
        if (found.isTwice() || newest() == number) {
          return found;
        }
      } catch (NoSuchFileException e) {
        if (newest() == number) {
          throw HISTORY_FILE.format().missing("in " + disk.describe(HISTORY));
        }
      }
    }
  }

  /** A name or position that its own class refuses is damage too. */
  private static <T> T parse(Decoder in, Function<Decoder, T> parser) {
    try {
      return parser.apply(in);
    } catch (BasaltException | IllegalArgumentException e) {
      throw new IndexOutOfBoundsException(e.getMessage());
    }
  }

  /** Refuses if another backup has committed since this one's last read or commit. */
  void commit(History history) throws IOException {
    requireNewest();
    HISTORY_FILE.write(
        disk, pathOf(HISTORY, number + 1), "." + Randomness.SYSTEM.uniqueName(), history::write);
    disk.syncFolder(HISTORY);
    number++;
    deleteFiles(HISTORY, file -> file < number);
  }

  /** HDFS has no lock on a folder, so of two backups the one that committed last goes on. */
  private void requireNewest() throws IOException {
    if (newest() != number) {
      throw new IOException("Another backup is writing to " + describe() + ", so this one stops.");
    }
  }

  void add(long fromMillis, Definitions definitions) throws IOException {
    DEFINITIONS_FILE.write(disk, pathOf(DEFINITIONS, fromMillis), "", definitions::write);
    disk.syncFolder(DEFINITIONS);
  }

  Definitions definitions(History.Version version) throws IOException {
    return findDefinitions(version).content();
  }

  private MirroredFile.Found<Definitions> findDefinitions(History.Version version)
      throws IOException {
    String path = pathOf(DEFINITIONS, version.fromMillis());
    try {
      return DEFINITIONS_FILE.read(disk, path, (in, format) -> parse(in, Definitions::read));
    } catch (NoSuchFileException e) {
      throw DEFINITIONS_FILE.format().missing(disk.describe(path));
    }
  }

  void add(long chain, long file, long completeBeforeMillis, Encoder changes) throws IOException {
    requireNewest();
    SealedFile.publish(
        disk,
        pathOfChanges(chain, file),
        CHANGE_FILE,
        out -> ChangeFile.write(out, chain, file, completeBeforeMillis, changes));
  }

  ChangeFile changes(Chain chain, long file) throws IOException {
    String path = pathOfChanges(chain.id(), file);
    try {
      ChangeFile found =
          SealedFile.read(disk, path, CHANGE_FILE, in -> parse(in, ChangeFile::read));
      if (found.chain() != chain.id() || found.number() != file) {
        throw CHANGE_FILE.damaged(
            disk.describe(path), Format.HEADER_BYTES, "it was written under another name");
      }
      return found;
    } catch (NoSuchFileException e) {
      throw CHANGE_FILE.missing(disk.describe(path));
    }
  }

  /** Deletes the definitions and changes that the history, just committed, does not name. */
  void sweep(History history) throws IOException {
    Set<Long> versions =
        history.versions().stream().map(History.Version::fromMillis).collect(Collectors.toSet());
    deleteFiles(DEFINITIONS, file -> !versions.contains(file));
    Map<String, Chain> chains =
        history.chains().stream()
            .collect(Collectors.toMap(chain -> folderOf(chain.id()), chain -> chain));
    for (String name : disk.list(CHANGES)) {
      String folder = CHANGES + "/" + name;
      Chain chain = chains.get(folder);
      deleteFiles(
          folder,
          file ->
              chain == null || file < chain.bases().get(0).firstFile() || file >= chain.files());
      if (chain == null && name.matches("[0-9a-f]{1,16}")) {
        disk.delete(folder);
      }
    }
  }

  private void deleteFiles(String folder, LongPredicate isUnwanted) throws IOException {
    for (String name : disk.list(folder)) {
      if (numberOf(name).stream().anyMatch(isUnwanted)) {
        disk.delete(folder + "/" + name);
      }
    }
  }

  /** Reads all that the history names, but for store files, and reports what is damaged. */
  public Counts verify(BackupFolder snapshots, Consumer<String> onDamage) throws IOException {
    MirroredFile.Found<History> found = find();
    found.damage().ifPresent(onDamage);
    for (History.Version version : found.content().versions()) {
      check(() -> findDefinitions(version).damage().ifPresent(onDamage), onDamage);
    }
    long files = 0;
    for (Chain chain : found.content().chains()) {
      for (Chain.Base base : chain.bases()) {
        check(() -> snapshots.expectedImage(base.snapshot()), onDamage);
      }
      for (long file = chain.bases().get(0).firstFile(); file < chain.files(); file++, files++) {
        long checked = file;
        check(() -> changes(chain, checked), onDamage);
      }
    }
    return new Counts().add("files of changes checked", files);
  }

  private interface Check {
    void run() throws IOException;
  }

  private static void check(Check check, Consumer<String> onDamage) throws IOException {
    try {
      check.run();
    } catch (BasaltException e) {
      onDamage.accept(Format.requireDamage(e).getMessage());
    }
  }
}
