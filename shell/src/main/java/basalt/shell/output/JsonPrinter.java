package basalt.shell.output;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.shell.language.ScriptValue;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Optional;

/** One JSON object to a line: one for each cell that is read, and one for each command's result. */
public final class JsonPrinter implements Printer {
  private static final JsonFactory JSON =
      new JsonFactory()
          .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
          .disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM);

  private interface Fields {
    void write(JsonGenerator json) throws IOException;
  }

  private final PrintWriter out;

  public JsonPrinter(PrintWriter out) {
    this.out = out;
  }

  @Override
  public void line(String text) {}

  @Override
  public void row(String left, String right) {}

  @Override
  public void print(Bytes text) {
    object(json -> writeBytes(json, "text", text));
  }

  @Override
  public void cell(Cell cell, CellStyle style) {
    object(
        json -> {
          writeBytes(json, "row", cell.row());
          writeBytes(json, "family", cell.family());
          writeBytes(json, "qualifier", cell.qualifier());
          json.writeNumberField("timestamp", cell.timestamp());
          if (cell.type() == CellType.PUT) {
            writeBytes(json, "value", style.value().map(Bytes::of).orElse(cell.value()));
          } else {
            json.writeStringField("type", TextPrinter.typeName(cell.type()));
          }
        });
  }

  @Override
  public void finish(String command, ScriptValue result, long nanos) {
    object(
        json -> {
          json.writeStringField("command", command);
          json.writeFieldName("result");
          write(json, result);
        });
  }

  @Override
  public String show(Bytes bytes) {
    return bytes.toString();
  }

  @Override
  public void flush() {
    out.flush();
  }

  private void object(Fields fields) {
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.writeStartObject();
      fields.write(json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out.println();
  }

  private static void writeBytes(JsonGenerator json, String name, Bytes bytes) throws IOException {
    Optional<String> text = bytes.asText();
    json.writeStringField(
        text.isPresent() ? name : name + "_base64",
        text.orElseGet(() -> Base64.getEncoder().encodeToString(bytes.array())));
  }

  private static void write(JsonGenerator json, ScriptValue value) throws IOException {
    if (value instanceof ScriptValue.Array array) {
      json.writeStartArray();
      for (ScriptValue item : array.items()) {
        write(json, item);
      }
      json.writeEndArray();
    } else if (value instanceof ScriptValue.Hash hash) {
      json.writeStartObject();
      for (ScriptValue.Entry entry : hash.entries()) {
        json.writeFieldName(entry.key().toText());
        write(json, entry.value().value());
      }
      json.writeEndObject();
    } else if (value instanceof ScriptValue.Whole
        || value instanceof ScriptValue.Real
        || value instanceof ScriptValue.Truth) {
      json.writeRawValue(value.inspect());
    } else if (value instanceof ScriptValue.Nil) {
      json.writeNull();
    } else {
      json.writeString(
          value instanceof ScriptValue.TableReference table
              ? table.name().toString()
              : value.toBytes().toText());
    }
  }
}
