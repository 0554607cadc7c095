package basalt.transfer.text;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Spreadsheet;
import basalt.transfer.FieldLayout;
import basalt.transfer.Importer;
import basalt.transfer.RecordReader;
import basalt.transfer.SqlImport;
import basalt.transfer.typed.Mapping;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a CSV file with a header. Unless the table is one of SQL's, values are stored as the text
 * they are, and an empty one is no cell.
 */
public final class CsvImport {
  private static final int SAMPLE_CHARACTERS = 256 << 10;

  private static final Pattern TOTAL = Pattern.compile("(?i)\\s*(grand )?(totals?|sum):?\\s*");

  private final TextFile file;
  private final Importer importer;
  private long line;

  private CsvImport(TextFile file, Importer importer) {
    this.file = file;
    this.importer = importer;
  }

  public static void read(
      TextFile file, Optional<Character> delimiter, Mapping mapping, Importer importer)
      throws IOException {
    CsvImport run = new CsvImport(file, importer);
    try (BufferedReader in = file.open()) {
      run.read(in, delimiter, mapping);
    } catch (UncheckedIOException e) {
      throw file.unreadable(e.getCause(), run.line);
    } catch (IOException e) {
      throw file.unreadable(e, run.line);
    } catch (CsvParseException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s, the record after line %d: a quote is out of place, or a field is too long. Nothing"
              + " was imported. %s",
          file.path(), run.line, Objects.requireNonNullElse(e.getCause(), e).getMessage());
    }
  }

  private void read(BufferedReader in, Optional<Character> delimiter, Mapping mapping)
      throws IOException {
    // A buffered file gives all that is asked for, unless it ends.
    char[] start = new char[SAMPLE_CHARACTERS];
    String sample = new String(start, 0, Math.max(0, in.read(start)));
    CsvShape shape =
        CsvShape.of(
            sample,
            delimiter,
            Stream.concat(mapping.keyFields().stream(), mapping.columns().keySet().stream())
                .toList(),
            file.path().toString());
    shape
        .above()
        .forEach(
            title ->
                importer
                    .progress()
                    .note(
                        "Line "
                            + title.getStartingLineNumber()
                            + " is above the header, and is not data: "
                            + Bytes.of(title.getField(0)).brief()));
    CsvRecord header = shape.header();
    List<String> names = header.getFields().subList(0, CsvRecords.usedWidth(header));
    // A column with no name may only be empty, or be the key, as an index that a program wrote is.
    List<Integer> named =
        IntStream.range(0, names.size())
            .filter(
                i ->
                    !names.get(i).isBlank()
                        || (i == 0 && mapping.keyFields().isEmpty() && shape.usesFirstColumn()))
            .boxed()
            .toList();
    RecordReader reader = readerOf(named.stream().map(names::get).toList(), shape, mapping);
    boolean isSpaced = shape.isSpaced();
    CsvRecord last = header;
    for (Iterator<CsvRecord> records = CsvRecords.parse(sample, in, shape.delimiter(), isSpaced);
        records.hasNext(); ) {
      CsvRecord record = records.next();
      line = record.getStartingLineNumber();
      if (CsvRecords.isUnclosed(record)) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "%s: a quote is never closed. Nothing was imported.", file.at(line));
      }
      try {
        if (line > header.getStartingLineNumber()
            && CsvRecords.usedWidth(record) > 0
            && !CsvRecords.isEnd(record)) {
          reader.read(line, values(record, names, named, isSpaced));
          last = record;
        }
      } catch (Mapping.BadRecord e) {
        importer.reject(file.at(line), e.getMessage());
      }
    }
    if (!last.equals(header) && TOTAL.matcher(last.getField(0)).matches()) {
      importer
          .progress()
          .note(
              file.at(last.getStartingLineNumber())
                  + " looks like a row of totals. It is imported as any other.");
    }
  }

  private RecordReader readerOf(List<String> names, CsvShape shape, Mapping mapping) {
    SqlImport sql = importer.sql(mapping, shape.delimiter() == ';', file::at).orElse(null);
    if (sql == null) {
      FieldLayout layout = new FieldLayout(names, mapping, importer);
      return (number, values) -> importer.add(layout.cells(values));
    }
    List<String> plain = names.stream().map(Spreadsheet::unguarded).toList();
    sql.checkHeader(plain, file.at(shape.header().getStartingLineNumber()));
    return (number, values) -> {
      List<SqlImport.Field> fields = new ArrayList<>(plain.size());
      for (Bytes value : values) {
        fields.add(
            new SqlImport.Field(
                plain.get(fields.size()),
                value != null && value.array()[0] == '\''
                    ? Bytes.of(Spreadsheet.unguarded(value.toText()))
                    : value,
                false));
      }
      sql.add(number, fields, List.of());
    };
  }

  private static List<@Nullable Bytes> values(
      CsvRecord record, List<String> names, List<Integer> named, boolean isSpaced)
      throws Mapping.BadRecord {
    if (record.getFieldCount() < names.size() || CsvRecords.usedWidth(record) > names.size()) {
      throw new Mapping.BadRecord(
          "It has "
              + Math.max(
                  CsvRecords.usedWidth(record), Math.min(record.getFieldCount(), names.size()))
              + " fields, and the header has "
              + names.size()
              + ".");
    }
    if (record.getField(0).equals(names.get(0))
        && names.size() > 1
        && record.getFields().subList(0, names.size()).equals(names)) {
      throw new Mapping.BadRecord("It repeats the header.");
    }
    List<@Nullable Bytes> values = new ArrayList<>(named.size());
    for (int i = 0; i < names.size(); i++) {
      String text = record.getField(i);
      text = isSpaced && i > 0 && text.startsWith(" ") ? text.substring(1) : text;
      if (values.size() < named.size() && named.get(values.size()) == i) {
        values.add(text.isEmpty() ? null : Bytes.of(text));
      } else if (!text.isBlank()) {
        throw new Mapping.BadRecord(
            "Its field " + (i + 1) + " has a value, but no name in the header.");
      }
    }
    return values;
  }
}
