package basalt.sql.value;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;

/** Values as JSON. */
public final class JsonValues {
  private JsonValues() {}

  /** What JSON has no type for is a string, as {@link Texts#display} gives it. */
  public static void write(Value value, SqlType type, JsonGenerator json) throws IOException {
    if (value.isNull()) {
      json.writeNull();
    } else if (type.isArray()) {
      json.writeStartArray();
      for (Value element : ArrayValues.elements(value, type)) {
        write(element, type.element(), json);
      }
      json.writeEndArray();
    } else if (value.kind == Value.Kind.BOOLEAN) {
      json.writeBoolean(value.isTrue());
    } else if (type.family().isNumber() && Double.isFinite(value.toDouble())) {
      json.writeNumber(Texts.display(value, type));
    } else {
      json.writeString(Texts.display(value, type));
    }
  }
}
