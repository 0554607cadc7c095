package basalt.shell.output;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.shell.language.ScriptValue;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Function;

/** HBase's output. On a terminal, columns are aligned and UTF-8 is readable. */
public final class TextPrinter implements Printer {
  private static final int FIRST_COLUMN_WIDTH = 28;

  private final PrintWriter out;
  private final boolean isTerminal;

  public TextPrinter(PrintWriter out, boolean isTerminal) {
    this.out = out;
    this.isTerminal = isTerminal;
  }

  @Override
  public void line(String text) {
    out.println(isTerminal ? SafeText.of(text) : text);
  }

  @Override
  public void row(String left, String right) {
    line(
        left
            + " "
                .repeat(
                    isTerminal
                        ? Math.max(1, FIRST_COLUMN_WIDTH - left.length())
                        : left.startsWith(" ") ? 1 : 2)
            + right);
  }

  @Override
  public void print(Bytes text) {
    Arrays.stream(text.toText().replaceFirst("\n\\z", "").split("\n", -1)).forEach(this::line);
  }

  @Override
  public void cell(Cell cell, CellStyle style) {
    Function<Bytes, String> key = style.keysAsText() ? Bytes::toText : this::show;
    String column = key.apply(cell.family()) + ":" + key.apply(cell.qualifier());
    String content =
        "timestamp="
            + LocalDateTime.ofInstant(
                Instant.ofEpochMilli(cell.timestamp()), ZoneId.systemDefault())
            + (cell.type() == CellType.PUT
                ? ", value=" + style.value().orElseGet(() -> show(cell.value()))
                : ", type=" + typeName(cell.type()));
    String cut = content.substring(0, Math.min(content.length(), style.maxLength()));
    row(
        " " + (style.showsRow() ? key.apply(cell.row()) : column),
        style.showsRow() ? "column=" + column + ", " + cut : cut);
  }

  @Override
  public void finish(String command, ScriptValue result, long nanos) {
    line(String.format(Locale.ROOT, "Took %.4f seconds", nanos / 1e9));
    // A hash repeats, for programs, what the lines above have said.
    if (!(result instanceof ScriptValue.Nil || result instanceof ScriptValue.Hash)) {
      line("=> " + result.inspect());
    }
  }

  @Override
  public String show(Bytes bytes) {
    return isTerminal ? SafeText.of(bytes) : bytes.toString();
  }

  @Override
  public void flush() {
    out.flush();
  }

  static String typeName(CellType type) {
    return switch (type) {
      case PUT -> "Put";
      case DELETE_VERSION -> "Delete";
      case DELETE_COLUMN -> "DeleteColumn";
      case DELETE_FAMILY -> "DeleteFamily";
      case DELETE_FAMILY_VERSION -> "DeleteFamilyVersion";
    };
  }
}
