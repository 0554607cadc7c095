package basalt.transfer.text;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.ErrorCode;
import basalt.transfer.Importer;
import basalt.transfer.Mapping;
import basalt.transfer.Mapping.BadRecord;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.BufferedReader;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads an object from each line. A string is stored as its text, null as no cell, and anything
 * else as it is written. A line in the form that {@link Export} writes is taken cell for cell.
 */
public final class JsonImport {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();
  private static final int MAX_LINE_CHARACTERS = 64 << 20;
  private static final int MAX_CACHED_FIELDS = 10_000;
  private static final Pattern TIMESTAMP = Pattern.compile("\\d{1,19}");

  private final Mapping mapping;
  private final Importer importer;
  private final Map<String, Optional<Mapping.Column>> columns = new HashMap<>();
  private List<String> keyFields;

  private JsonImport(Mapping mapping, Importer importer) {
    this.mapping = mapping;
    this.importer = importer;
    this.keyFields = mapping.keyFields();
  }

  public static void read(TextFile file, Mapping mapping, Importer importer) {
    JsonImport run = new JsonImport(mapping, importer);
    long number = 0;
    try (BufferedReader in = file.open()) {
      for (String line = nextLine(in, file, number + 1);
          line != null;
          line = nextLine(in, file, number + 1)) {
        number++;
        try {
          if (!line.isBlank()) {
            importer.add(run.cells(fields(line)));
          }
        } catch (BadRecord e) {
          importer.reject(file.at(number), e.getMessage());
        } catch (JsonProcessingException e) {
          importer.reject(
              file.at(number),
              "It is not one whole JSON object. "
                  + e.getOriginalMessage()
                      .replaceFirst("(?s)(\\s*\\((start marker|for )|: enable |: maybe ).*", "")
                  + ".");
        }
      }
    } catch (IOException e) {
      throw file.unreadable(e, number);
    }
  }

  /** Looks ahead first, as readLine would hold a file with no line break whole. */
  private static @Nullable String nextLine(BufferedReader in, TextFile file, long number)
      throws IOException {
    for (int limit = 1 << 10; limit <= MAX_LINE_CHARACTERS; limit *= 4) {
      char[] ahead = new char[limit];
      in.mark(limit + 1);
      int count = in.read(ahead);
      in.reset();
      if (count < limit || new String(ahead).indexOf('\n') >= 0) {
        return in.readLine();
      }
    }
    throw ErrorCode.INVALID_ARGUMENT.exception(
        "%s has over %,d characters. JSON Lines has one object on each line. Nothing was imported.",
        file.at(number), MAX_LINE_CHARACTERS);
  }

  private List<Cell> cells(Map<String, @Nullable String> fields) throws BadRecord, IOException {
    String exported = fields.get("cells");
    if (mapping.keyFields().isEmpty()
        && exported != null
        && fields.size() == 2
        && (fields.containsKey("row") || fields.containsKey("row" + Export.BASE64))) {
      return exportedCells(Mapping.key(List.of(bytes(fields, "row"))), exported);
    }
    if (keyFields.isEmpty()) {
      keyFields = fields.keySet().stream().limit(1).toList();
      keyFields.forEach(importer::noteDefaultKey);
    }
    List<Bytes> keyParts = new ArrayList<>();
    for (String key : keyFields) {
      String name =
          fields.containsKey(key)
              ? key
              : fields.keySet().stream()
                  .filter(field -> Mapping.normalize(field).equals(Mapping.normalize(key)))
                  .findFirst()
                  .orElseThrow(() -> new BadRecord("It has no field '" + key + "'."));
      keyParts.add(
          Bytes.of(
              Objects.requireNonNullElse(
                  mapping.columns().containsKey(key) ? fields.get(name) : fields.remove(name),
                  "")));
    }
    Bytes row = Mapping.key(keyParts.isEmpty() ? List.of(Bytes.EMPTY) : keyParts);
    Map<Mapping.Column, Cell> cells = new HashMap<>();
    for (Map.Entry<String, @Nullable String> field : fields.entrySet()) {
      Optional<Mapping.Column> column =
          field.getValue() == null ? Optional.empty() : columnOf(field.getKey());
      if (column.isPresent()
          && cells.put(
                  column.get(), column.get().cell(row, Bytes.of(String.valueOf(field.getValue()))))
              != null) {
        throw new BadRecord("Two of its fields go to the column of '" + field.getKey() + "'.");
      }
    }
    return new ArrayList<>(
        cells.isEmpty()
            ? List.of(
                new Mapping.Column(mapping.defaultFamily(importer), Bytes.EMPTY)
                    .cell(row, Bytes.EMPTY))
            : cells.values());
  }

  private Optional<Mapping.Column> columnOf(String field) {
    if (columns.size() > MAX_CACHED_FIELDS) {
      columns.clear();
    }
    return columns.computeIfAbsent(field, name -> mapping.columnOf(name, importer));
  }

  private static List<Cell> exportedCells(Bytes row, String array) throws BadRecord, IOException {
    List<Cell> cells = new ArrayList<>();
    try (JsonParser json = JSON.createParser(array)) {
      for (json.nextToken(); json.nextToken() == JsonToken.START_OBJECT; ) {
        Map<String, @Nullable String> cell = object(json, array);
        String timestamp = String.valueOf(cell.get("timestamp"));
        if (!TIMESTAMP.matcher(timestamp).matches()
            || new BigInteger(timestamp).bitLength() >= Long.SIZE) {
          throw new BadRecord("A cell's timestamp is not a whole number from 0 up.");
        }
        cells.add(
            new Cell(
                row,
                bytes(cell, "family"),
                bytes(cell, "qualifier"),
                Long.parseLong(timestamp),
                CellType.PUT,
                bytes(cell, "value")));
      }
      if (cells.isEmpty() || json.currentToken() != JsonToken.END_ARRAY) {
        throw new BadRecord("Its cells are not a list of objects.");
      }
    }
    return cells;
  }

  private static Bytes bytes(Map<String, @Nullable String> fields, String name) throws BadRecord {
    String text = fields.get(name);
    String encoded = fields.get(name + Export.BASE64);
    try {
      if (text != null || encoded != null) {
        return text != null ? Bytes.of(text) : Bytes.wrap(Base64.getDecoder().decode(encoded));
      }
    } catch (IllegalArgumentException e) {
      throw new BadRecord("A " + name + " in it is not Base64.");
    }
    throw new BadRecord("It lacks a " + name + ".");
  }

  private static Map<String, @Nullable String> fields(String line) throws BadRecord, IOException {
    try (JsonParser json = JSON.createParser(line)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw new BadRecord(
            "It is not a JSON object. JSON Lines has one object on each line, with no list around"
                + " them.");
      }
      Map<String, @Nullable String> fields = object(json, line);
      if (json.nextToken() != null) {
        throw new BadRecord("It goes on after its object.");
      }
      return fields;
    }
  }

  private static Map<String, @Nullable String> object(JsonParser json, String source)
      throws IOException {
    Map<String, @Nullable String> fields = new LinkedHashMap<>();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      JsonToken token = json.nextToken();
      int start = (int) json.currentTokenLocation().getCharOffset();
      fields.put(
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
