package basalt.gateway.http;

import basalt.api.Bytes;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** A JSON value that writes itself, so that a long array need not be held. */
@FunctionalInterface
public interface Json {
  JsonFactory FACTORY = new JsonFactory();
  Json NULL = JsonGenerator::writeNull;
  int MAX_COPIED_BYTES = 64 << 10;

  void write(JsonGenerator out) throws IOException;

  /** A failure leaves the text unfinished, so that it cannot pass for the whole. */
  default void writeTo(OutputStream stream) throws IOException {
    JsonGenerator out = FACTORY.createGenerator(stream);
    write(out);
    out.close();
  }

  /** Writes bytes in Base64. The JDK's encoder is several times as fast, but needs a copy. */
  static void write(Bytes bytes, JsonGenerator out) throws IOException {
    if (bytes.length() > MAX_COPIED_BYTES) {
      out.writeBinary(bytes.array());
    } else {
      byte[] text = Base64.getEncoder().encode(bytes.array());
      out.writeRawUTF8String(text, 0, text.length);
    }
  }

  static Json of(String text) {
    return out -> out.writeString(text);
  }

  static Json of(long number) {
    return out -> out.writeNumber(number);
  }

  static <T> Json array(Iterable<T> values, Function<T, Json> form) {
    return out -> {
      out.writeStartArray();
      for (T value : values) {
        form.apply(value).write(out);
      }
      out.writeEndArray();
    };
  }

  static Fields object() {
    return new Fields();
  }

  /** An object, whose fields keep their order. */
  final class Fields implements Json {
    private final Map<String, Json> fields = new LinkedHashMap<>();

    private Fields() {}

    public Fields put(String name, Json value) {
      fields.put(name, value);
      return this;
    }

    public Fields put(String name, String text) {
      return put(name, of(text));
    }

    public Fields put(String name, long number) {
      return put(name, of(number));
    }

    public Fields put(String name, double number) {
      return put(name, out -> out.writeNumber(number));
    }

    public Fields put(String name, boolean flag) {
      return put(name, out -> out.writeBoolean(flag));
    }

    /** Writes the bytes as Base64. */
    public Fields put(String name, Bytes bytes) {
      return put(name, out -> Json.write(bytes, out));
    }

    @Override
    public void write(JsonGenerator out) throws IOException {
      out.writeStartObject();
      for (Map.Entry<String, Json> field : fields.entrySet()) {
        out.writeFieldName(field.getKey());
        field.getValue().write(out);
      }
      out.writeEndObject();
    }
  }
}
