package basalt.transfer.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One file to import.
 *
 * @param partitions the fields that only its folders give, as in {@code year=2024/}
 */
record InputFile(Path path, Map<String, Datum> partitions) {
  private static final String NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

  /** Takes a file, or a folder as Spark and Hive write them. */
  static List<InputFile> allIn(Path given) throws IOException {
    if (!Files.exists(given)) {
      throw ErrorCode.INVALID_ARGUMENT.exception("Cannot import %s: there is no such file.", given);
    }
    if (!Files.isDirectory(given)) {
      return List.of(new InputFile(given, Map.of()));
    }
    if (Stream.of("_delta_log", ".hoodie").anyMatch(log -> Files.exists(given.resolve(log)))) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s is a table of Delta Lake or Hudi, whose files also have rows that were replaced."
              + " Write it out as plain Parquet first.",
          given);
    }
    List<InputFile> files = new ArrayList<>();
    try (Stream<Path> all = Files.walk(given, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
        List<String> names = new ArrayList<>();
        given.relativize(file).forEach(name -> names.add(name.toString()));
        if (names.stream().noneMatch(name -> name.matches("\\..*|_[^=]*"))) {
          files.add(new InputFile(file, partitions(names.subList(0, names.size() - 1))));
        }
      }
    }
    if (files.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.exception("The folder %s has no files to import.", given);
    }
    return files;
  }

  private static Map<String, Datum> partitions(List<String> folders) {
    Map<String, Datum> values = new LinkedHashMap<>();
    for (String folder : folders) {
      String[] sides = folder.split("=", 2);
      if (sides.length == 2) {
        values.put(
            decoded(sides[0]),
            sides[1].equals(NULL_PARTITION)
                ? Datum.NULL
                : new Datum.Text(Bytes.of(decoded(sides[1]))));
      }
    }
    return values;
  }

  /** Only %XX is an escape here. */
  private static String decoded(String name) {
    return URLDecoder.decode(
        name.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  /** Some writers repeat those fields in the file. */
  Map<String, Datum> partitionsBeside(List<FileField> fields) {
    Map<String, Datum> others = new LinkedHashMap<>(partitions);
    others
        .keySet()
        .removeIf(name -> fields.stream().anyMatch(field -> field.name().equalsIgnoreCase(name)));
    return others;
  }
}
