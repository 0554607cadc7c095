package basalt.transfer.text;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.transfer.typed.Mapping;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A CSV file's delimiter and header, as the start of the file shows them.
 *
 * @param above the lines before the header that are not empty, such as a title
 * @param agreeing how many records of the sample, the header included, have the header's number of
 *     fields
 */
record CsvShape(
    char delimiter,
    CsvRecord header,
    List<CsvRecord> above,
    long agreeing,
    boolean usesFirstColumn) {
  private static final String DELIMITERS = ",;\t|";
  private static final int SAMPLE_RECORDS = 200;

  /** Excel's way to name the delimiter, on the first line. */
  private static final Pattern DECLARED = Pattern.compile("(?i)\"?sep=(.)\"?\\R");

  static CsvShape of(String sample, Optional<Character> given, List<String> wanted, String file) {
    if (sample.stripLeading().startsWith("{\"")) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s starts as JSON does. Use 'basalt import jsonl'.", file);
    }
    Matcher declared = DECLARED.matcher(sample);
    String candidates =
        given.map(String::valueOf).orElse(declared.lookingAt() ? declared.group(1) : DELIMITERS);
    List<CsvShape> shapes =
        candidates
            .chars()
            .mapToObj(delimiter -> under((char) delimiter, sample, wanted))
            .flatMap(Optional::stream)
            .sorted(Comparator.comparingLong(CsvShape::score).reversed())
            .toList();
    if (shapes.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s has no header line, or a quote in it is out of place.", file);
    }
    CsvShape best = shapes.get(0);
    if (shapes.size() > 1
        && best.header.getFieldCount() > 1
        && shapes.get(1).score() == best.score()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s could be separated by '%s' or by '%s'. Choose with --delimiter.",
          file, Bytes.of("" + best.delimiter), Bytes.of("" + shapes.get(1).delimiter));
    }
    return best;
  }

  /**
   * Whether a blank follows each delimiter, as people type it. Then it is not part of the value.
   */
  boolean isSpaced() {
    return header.getFieldCount() > 1
        && header.getFields().stream().skip(1).allMatch(name -> name.startsWith(" "));
  }

  private long score() {
    return header.getFieldCount() > 1 ? agreeing + SAMPLE_RECORDS : agreeing;
  }

  private static Optional<CsvShape> under(char delimiter, String sample, List<String> wanted) {
    List<CsvRecord> records = sample(delimiter, sample);
    // Most records are data, so the commonest width is the table's. Of equals, the wider.
    int width =
        records.stream()
            .collect(Collectors.groupingBy(CsvRecord::getFieldCount, Collectors.counting()))
            .entrySet()
            .stream()
            .max(
                Map.Entry.<Integer, Long>comparingByValue()
                    .thenComparing(Map.Entry.comparingByKey()))
            .map(Map.Entry::getKey)
            .orElse(0);
    long filled =
        records.stream()
            .filter(record -> record.getFieldCount() == width)
            .mapToLong(CsvShape::filled)
            .max()
            .orElse(0);
    Predicate<CsvRecord> hasWanted =
        record ->
            !wanted.isEmpty()
                && record.getFields().stream()
                    .map(Mapping::normalize)
                    .toList()
                    .containsAll(wanted.stream().map(Mapping::normalize).toList());
    Predicate<CsvRecord> isTitle =
        record ->
            !record.getField(0).isBlank()
                && filled(record) < filled
                && (filled(record) == 1 || 2 * filled(record) <= filled);
    return records.stream()
        .filter(hasWanted.and(isTitle.negate()))
        .findFirst()
        .or(() -> records.stream().filter(isTitle.negate()).findFirst())
        .map(
            header -> {
              int index = records.indexOf(header);
              return new CsvShape(
                  delimiter,
                  header,
                  records.subList(0, index),
                  records.stream()
                      .skip(index)
                      .filter(record -> record.getFieldCount() == header.getFieldCount())
                      .count(),
                  records.stream().skip(index).anyMatch(record -> !record.getField(0).isBlank()));
            });
  }

  private static List<CsvRecord> sample(char delimiter, String sample) {
    List<CsvRecord> records = new ArrayList<>();
    try {
      for (Iterator<CsvRecord> each =
              CsvRecords.parse(sample, Reader.nullReader(), delimiter, true);
          each.hasNext() && records.size() < SAMPLE_RECORDS; ) {
        CsvRecord record = each.next();
        if (!CsvRecords.isEnd(record)
            && !CsvRecords.isUnclosed(record)
            && filled(record) > 0
            && !(records.isEmpty() && record.getField(0).regionMatches(true, 0, "sep=", 0, 4))) {
          records.add(record);
        }
      }
      return records;
    } catch (CsvParseException e) {
      // Under the wrong delimiter, quotes are out of place. Under the right one, the import reports
      // it.
      return records;
    }
  }

  private static long filled(CsvRecord record) {
    return record.getFields().stream().filter(field -> !field.isBlank()).count();
  }
}
