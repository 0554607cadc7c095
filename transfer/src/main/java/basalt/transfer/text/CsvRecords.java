package basalt.transfer.text;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.Iterator;
import java.util.List;

/**
 * Parses CSV, noticing a quote that is never closed. The parser would take the rest of the file for
 * its text.
 */
final class CsvRecords {
  /** Appended to the input. If it comes back inside a field, a quote was open. */
  private static final String END = "\uFFFFend";

  private static final int MAX_FIELD_CHARACTERS = 16 << 20;

  private CsvRecords() {}

  static Iterator<CsvRecord> parse(String start, Reader rest, char delimiter, boolean isSpaced) {
    Iterator<Reader> pieces = List.of(rest, new StringReader("\n" + END)).iterator();
    Reader whole =
        new Reader() {
          private Reader current = new StringReader(start);

          @Override
          public int read(char[] into, int offset, int length) throws IOException {
            int count = current.read(into, offset, length);
            while (count < 0 && pieces.hasNext()) {
              current = pieces.next();
              count = current.read(into, offset, length);
            }
            return count;
          }

          @Override
          public void close() {}
        };
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .trimWhitespacesAroundQuotes(isSpaced)
        .maxBufferSize(MAX_FIELD_CHARACTERS)
        .ofCsvRecord(whole)
        .iterator();
  }

  static boolean isEnd(CsvRecord record) {
    return record.getField(0).equals(END);
  }

  static boolean isUnclosed(CsvRecord record) {
    return record.getField(record.getFieldCount() - 1).endsWith("\n" + END);
  }

  /** Returns how many fields there are up to the last that is not blank. */
  static int usedWidth(CsvRecord record) {
    int width = record.getFieldCount();
    while (width > 0 && record.getField(width - 1).isBlank()) {
      width--;
    }
    return width;
  }
}
