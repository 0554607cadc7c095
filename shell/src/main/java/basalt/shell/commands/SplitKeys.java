package basalt.shell.commands;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.schema.SplitAlgorithm;
import basalt.shell.language.Argument;
import basalt.shell.language.Position;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The split keys of a new table: listed, from a file, or worked out. */
final class SplitKeys {
  private static final int MAX_REGIONS = 100_000;
  private static final int MAX_SAMPLE_KEYS = 1_000_000;

  private SplitKeys() {}

  static Optional<List<Bytes>> of(Keywords keywords, Position position) {
    Optional<Argument> count = keywords.get("NUMREGIONS");
    Optional<Argument> algorithm = keywords.get("SPLITALGO");
    Optional<List<Bytes>> listed = keys(keywords, "SPLITS", MAX_REGIONS);
    Optional<List<Bytes>> sample = keys(keywords, "SAMPLE", MAX_SAMPLE_KEYS);
    if (count.isPresent() != (algorithm.isPresent() || sample.isPresent())
        || Stream.of("SPLITS", "SPLITS_FILE", "SPLITALGO", "SAMPLE", "SAMPLE_FILE")
                .flatMap(key -> keywords.get(key).stream())
                .count()
            > 1) {
      throw position.error(
          "Give SPLITS, or SPLITS_FILE, or both NUMREGIONS and SPLITALGO, SAMPLE or SAMPLE_FILE.");
    }
    return listed.or(
        () ->
            count
                .map(given -> (int) given.number(2, MAX_REGIONS))
                .map(
                    regions ->
                        sample
                            .map(keys -> SplitAlgorithm.splitKeysOf(keys, regions))
                            .orElseGet(() -> named(algorithm.orElseThrow()).splitKeys(regions))));
  }

  /**
   * Returns the keys that an option lists, or that are in the file of its twin. As in HBase, they
   * may spell a byte as {@code \xNN} even in single quotes.
   */
  private static Optional<List<Bytes>> keys(Keywords keywords, String option, int most) {
    return keywords
        .get(option)
        .map(keys -> keys.flatten().stream().map(key -> key.bytes().unescaped()).toList())
        .or(() -> keywords.get(option + "_FILE").map(file -> read(file, most)));
  }

  private static List<Bytes> read(Argument file, int most) {
    try (Stream<String> lines = Files.lines(Path.of(file.text()))) {
      List<Bytes> keys =
          lines
              .map(line -> line.replaceFirst("^\uFEFF", ""))
              .filter(line -> !line.isBlank())
              .limit(most + 1L)
              .map(line -> Bytes.of(line).unescaped())
              .toList();
      if (keys.size() > most) {
        throw file.position().error(file.text() + " has more than " + most + " keys.");
      }
      return keys;
    } catch (IOException | UncheckedIOException | InvalidPathException e) {
      throw file.position()
          .error(
              "Cannot read "
                  + file.text()
                  + " as UTF-8 text with a key on each line: "
                  + BasaltException.from(e).getCause());
    }
  }

  private static SplitAlgorithm named(Argument name) {
    return Arrays.stream(SplitAlgorithm.values())
        .filter(algorithm -> algorithm.hbaseName().equals(name.text().replaceFirst(".*[.$]", "")))
        .findFirst()
        .orElseThrow(
            () -> name.expected("'HexStringSplit', 'DecimalStringSplit' or 'UniformSplit'"));
  }
}
