package basalt.transfer.parquet;

import static java.util.Objects.requireNonNull;

import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import basalt.transfer.text.Export;
import basalt.transfer.typed.ValueSink;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.parquet.format.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table as one Parquet file. If a value does not fit the type that its column began with,
 * the rest of that pass only widens the types, and another pass writes the file.
 */
public final class ParquetExport {
  /** In the footer: the columns of the primary key, a line for each. */
  static final String KEY_NOTE = "basalt.key";

  /** In the footer of a file that has plain cells. */
  static final String CELLS_NOTE = "basalt.cells";

  private ParquetExport() {}

  public static Counts write(Export export, Path file, Progress progress) throws IOException {
    Map<String, ExportColumn> known = new HashMap<>();
    while (true) {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
        Pass pass = new Pass(out, known);
        Counts counts = export.toValues(pass);
        if (pass.widened == null) {
          requireNonNull(pass.writer).finish(pass.note);
          return counts;
        }
        progress.note(
            "Column " + pass.widened + " needs a wider type, so the export starts again.");
      }
    }
  }

  private static final class Pass implements ValueSink {
    private final OutputStream out;
    private final Map<String, ExportColumn> known;
    private List<String> names = List.of();
    private List<ExportColumn> columns = List.of();
    private KeyValue note = new KeyValue(CELLS_NOTE);
    private @Nullable ParquetWriter writer;
    private @Nullable String widened;

    Pass(OutputStream out, Map<String, ExportColumn> known) {
      this.out = out;
      this.known = known;
    }

    @Override
    public void start(List<String> names, List<SqlType> types, List<String> key)
        throws IOException {
      this.names = names;
      columns =
          IntStream.range(0, names.size())
              .mapToObj(
                  i ->
                      known.computeIfAbsent(
                          names.get(i), name -> new ExportColumn(name, types.get(i))))
              .toList();
      if (!key.isEmpty()) {
        note = new KeyValue(KEY_NOTE).setValue(String.join("\n", key));
      }
      writer = new ParquetWriter(out, columns);
    }

    @Override
    public void add(List<Value> row) throws IOException {
      for (int i = 0; i < columns.size(); i++) {
        if (columns.get(i).widenFor(row.get(i))) {
          widened = names.get(i);
        }
      }
      if (widened == null) {
        requireNonNull(writer).add(row);
      }
    }
  }
}
