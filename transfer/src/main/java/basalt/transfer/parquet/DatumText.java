package basalt.transfer.parquet;

import basalt.api.Bytes;
import basalt.sql.value.DataType;
import basalt.sql.value.JsonValues;
import basalt.sql.value.Texts;
import basalt.transfer.typed.Mapping.BadRecord;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Data as text. What is nested becomes JSON. */
final class DatumText {
  private static final JsonFactory JSON = new JsonFactory();

  private DatumText() {}

  /** Bytes stay as they are, and NULL is null. */
  static @Nullable Bytes of(Datum datum) throws BadRecord {
    if (datum instanceof Datum.Null) {
      return null;
    }
    if (datum instanceof Datum.Text text) {
      return text.bytes();
    }
    return datum instanceof Datum.Blob blob ? blob.bytes() : Bytes.of(spelled(datum));
  }

  private static String spelled(Datum datum) throws BadRecord {
    if (datum instanceof Datum.Scalar scalar) {
      return spelled(scalar);
    }
    if (datum instanceof Datum.Text text) {
      return text.bytes()
          .asText()
          .orElseThrow(() -> new BadRecord("'" + text.bytes().brief() + "' is not UTF-8 text."));
    }
    if (datum instanceof Datum.Blob blob) {
      return HexFormat.of().formatHex(blob.bytes().array());
    }
    if (datum instanceof Datum.Uuid uuid) {
      ByteBuffer halves = ByteBuffer.wrap(uuid.bytes().array());
      return new UUID(halves.getLong(), halves.getLong()).toString();
    }
    if (datum instanceof Datum.Unfit unfit) {
      throw new BadRecord(unfit.problem());
    }
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      write(datum, json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** In the file a date has no time of day, a time has no date, and a decimal keeps its zeros. */
  private static String spelled(Datum.Scalar scalar) {
    String text = Texts.display(scalar.value(), scalar.type());
    return switch (scalar.type().base()) {
      case DATE -> text.substring(0, text.indexOf(' '));
      case TIME -> text.substring(text.indexOf(' ') + 1);
      case DECIMAL -> scalar.value().toDecimal().toPlainString();
      default -> text;
    };
  }

  private static void write(Datum datum, JsonGenerator json) throws IOException, BadRecord {
    if (datum instanceof Datum.Null) {
      json.writeNull();
    } else if (datum instanceof Datum.Items list) {
      json.writeStartArray();
      for (Datum item : list.items()) {
        write(item, json);
      }
      json.writeEndArray();
    } else if (datum instanceof Datum.Members members) {
      json.writeStartObject();
      for (int i = 0; i < members.names().size(); i++) {
        json.writeFieldName(spelled(members.names().get(i)));
        write(members.values().get(i), json);
      }
      json.writeEndObject();
    } else if (datum instanceof Datum.Scalar scalar
        && scalar.type().family() != DataType.Family.MOMENT) {
      JsonValues.write(scalar.value(), scalar.type(), json);
    } else {
      json.writeString(spelled(datum));
    }
  }
}
