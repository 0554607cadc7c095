package basalt.shell.sql;

import basalt.api.Bytes;
import basalt.api.Spreadsheet;
import basalt.shell.output.SafeText;
import basalt.sql.Cursor;
import basalt.sql.value.JsonValues;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.Texts;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jline.utils.AttributedString;

/** How the rows of a query are printed. None holds more than a page of them. */
public enum ResultFormat {
  TABLE,
  /** With a header, where NULL is an empty field. */
  CSV,
  /** An object to a line. */
  JSON;

  /** Later rows go by the widths of these. */
  private static final int MEASURED_ROWS = 1000;

  private static final int MEASURED_CHARACTERS = 4 << 20;
  private static final int MAX_WIDTH = 200;

  void print(Cursor rows, PrintWriter out) throws IOException {
    switch (this) {
      case TABLE -> table(rows, out);
      case CSV -> csv(rows, out);
      case JSON -> json(rows, out);
    }
  }

  private static List<String> labels(Cursor rows, UnaryOperator<String> escape) {
    return rows.columns().stream().map(column -> escape.apply(column.label())).toList();
  }

  private static List<String> texts(Cursor rows, String ifNull, UnaryOperator<String> escape) {
    return IntStream.range(0, rows.columns().size())
        .mapToObj(
            i ->
                rows.get(i).isNull()
                    ? ifNull
                    : escape.apply(Texts.display(rows.get(i), rows.columns().get(i).type())))
        .toList();
  }

  private static void table(Cursor rows, PrintWriter out) {
    List<List<String>> page = new ArrayList<>(List.of(labels(rows, SafeText::of)));
    long characters = 0;
    while (page.size() <= MEASURED_ROWS && characters < MEASURED_CHARACTERS && rows.next()) {
      page.add(texts(rows, "NULL", SafeText::of));
      characters += page.get(page.size() - 1).stream().mapToLong(String::length).sum();
    }
    int[] widths = new int[rows.columns().size()];
    Arrays.setAll(
        widths,
        i ->
            Math.min(
                MAX_WIDTH, page.stream().mapToInt(row -> width(row.get(i))).max().orElseThrow()));
    String rule =
        Arrays.stream(widths)
            .mapToObj(width -> "-".repeat(width + 2))
            .collect(Collectors.joining("+", "+", "+"));
    out.printf("%s%n%s%n%s%n", rule, line(page.get(0), widths, rows), rule);
    page.stream().skip(1).forEach(row -> out.println(line(row, widths, rows)));
    long count = page.size() - 1L;
    for (; goesOn(rows, out, count); count++) {
      out.println(line(texts(rows, "NULL", SafeText::of), widths, rows));
    }
    out.printf(Locale.ROOT, "%s%n%d row%s%n", rule, count, count == 1 ? "" : "s");
  }

  /** Stops soon after nothing reads the output any more. */
  private static boolean goesOn(Cursor rows, PrintWriter out, long printed) {
    return (printed % MEASURED_ROWS != 0 || !out.checkError()) && rows.next();
  }

  private static int width(String text) {
    return new AttributedString(text).columnLength();
  }

  private static String line(List<String> row, int[] widths, Cursor rows) {
    StringJoiner line = new StringJoiner(" | ", "| ", " |");
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(Math.max(0, widths[i] - width(row.get(i))));
      line.add(
          rows.columns().get(i).type().family().isNumber()
              ? padding + row.get(i)
              : row.get(i) + padding);
    }
    return line.toString();
  }

  private static void csv(Cursor rows, PrintWriter out) throws IOException {
    CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).bufferSize(0).build(out);
    UnaryOperator<String> escape = text -> Spreadsheet.field(Bytes.of(text));
    csv.writeRecord(labels(rows, escape));
    for (long count = 0; goesOn(rows, out, count); count++) {
      csv.writeRecord(texts(rows, "", escape));
    }
    csv.flush();
  }

  private static void json(Cursor rows, PrintWriter out) throws IOException {
    Set<String> keys = new LinkedHashSet<>();
    for (ResultColumn column : rows.columns()) {
      String key = column.label();
      for (int copy = 2; !keys.add(key); copy++) {
        key = column.label() + "_" + copy;
      }
    }
    try (JsonGenerator json =
        new JsonFactory()
            .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
            .setRootValueSeparator(null)
            .createGenerator(out)) {
      for (long count = 0; goesOn(rows, out, count); count++) {
        json.writeStartObject();
        int column = 0;
        for (String key : keys) {
          json.writeFieldName(key);
          JsonValues.write(rows.get(column), rows.columns().get(column++).type(), json);
        }
        json.writeEndObject();
        json.writeRaw('\n');
      }
    }
  }
}
