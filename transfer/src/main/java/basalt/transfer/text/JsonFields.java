package basalt.transfer.text;

import basalt.transfer.typed.Mapping.BadRecord;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a JSON object.
 *
 * @param values a string as its text, null as null, and anything else as it is written
 * @param numbers the names of the fields that are numbers
 */
record JsonFields(Map<String, @Nullable String> values, Set<String> numbers) {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  static JsonFields ofLine(String line) throws BadRecord, IOException {
    try (JsonParser json = JSON.createParser(line)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw new BadRecord(
            "It is not a JSON object. JSON Lines has one object on each line, with no list around"
                + " them.");
      }
      JsonFields fields = read(json, line);
      if (json.nextToken() != null) {
        throw new BadRecord("It goes on after its object.");
      }
      return fields;
    }
  }

  /** Reads a list of one or more objects, which a message calls by some name. */
  static List<JsonFields> ofList(String array, String name) throws BadRecord, IOException {
    List<JsonFields> objects = new ArrayList<>();
    try (JsonParser json = JSON.createParser(array)) {
      for (json.nextToken(); json.nextToken() == JsonToken.START_OBJECT; ) {
        objects.add(read(json, array));
      }
      if (objects.isEmpty() || json.currentToken() != JsonToken.END_ARRAY) {
        throw new BadRecord("Its " + name + " are not a list of objects.");
      }
    }
    return objects;
  }

  private static JsonFields read(JsonParser json, String source) throws IOException {
    JsonFields fields = new JsonFields(new LinkedHashMap<>(), new HashSet<>());
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      JsonToken token = json.nextToken();
      int start = (int) json.currentTokenLocation().getCharOffset();
      if (token.isNumeric()) {
        fields.numbers.add(name);
      }
      fields.values.put(
          name,
          token == JsonToken.VALUE_NULL
              ? null
              : token.isStructStart()
                  ? source.substring(
                      start, (int) json.skipChildren().currentLocation().getCharOffset())
                  : json.getText());
    }
    return fields;
  }
}
