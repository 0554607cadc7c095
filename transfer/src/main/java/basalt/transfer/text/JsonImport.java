package basalt.transfer.text;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.transfer.Importer;
import basalt.transfer.SqlImport;
import basalt.transfer.typed.Mapping;
import basalt.transfer.typed.Mapping.BadRecord;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads an object from each line. A string is stored as its text, null as no cell, and anything
 * else as it is written. A line in the form that {@link Export} writes is taken cell for cell.
 */
public final class JsonImport {
  private static final int MAX_LINE_CHARACTERS = 64 << 20;
  private static final int MAX_CACHED_FIELDS = 10_000;

  private final Mapping mapping;
  private final Importer importer;
  private final Map<String, Optional<Mapping.Column>> columns = new HashMap<>();
  private final Optional<SqlImport> sql;
  private List<String> keyFields;

  private JsonImport(TextFile file, Mapping mapping, Importer importer) {
    this.sql = importer.sql(mapping, false, file::at);
    this.mapping = mapping;
    this.importer = importer;
    this.keyFields = mapping.keyFields();
  }

  public static void read(TextFile file, Mapping mapping, Importer importer) {
    JsonImport run = new JsonImport(file, mapping, importer);
    long number = 0;
    try (BufferedReader in = file.open()) {
      for (String line = nextLine(in, file, number + 1);
          line != null;
          line = nextLine(in, file, number + 1)) {
        number++;
        try {
          if (!line.isBlank()) {
            run.add(number, JsonFields.ofLine(line));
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

  private void add(long number, JsonFields line) throws BadRecord, IOException {
    if (mapping.keyFields().isEmpty()
        && CellJson.isRow(line)
        && sql.filter(table -> table.hasColumn(CellJson.CELLS)).isEmpty()) {
      CellJson.readFamilies(line).forEach(importer::suggest);
      importer.addStored(CellJson.readRow(line));
    } else if (sql.isPresent()) {
      String stored = line.values().remove(SqlExport.CELLS);
      List<SqlImport.Field> fields = new ArrayList<>();
      line.values()
          .forEach(
              (name, value) ->
                  fields.add(
                      new SqlImport.Field(
                          name,
                          value == null ? null : Bytes.of(value),
                          line.numbers().contains(name))));
      sql.get()
          .add(
              number, fields, stored == null ? List.of() : CellJson.readCells(Bytes.EMPTY, stored));
    } else if (line.values().containsKey(SqlExport.CELLS)
        && !mapping.columns().containsKey(SqlExport.CELLS)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "This is an export of a SQL table, whose field %s has expiry times or versions that would"
              + " be lost. Create the table in SQL first, export with --cells, or do without them"
              + " by --column '%1$s=-'. Nothing was imported.",
          SqlExport.CELLS);
    } else {
      importer.add(cells(line.values()));
    }
  }

  private List<Cell> cells(Map<String, @Nullable String> fields) throws BadRecord {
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
                new Mapping.Column(mapping.defaultFamily(importer::defaultFamily), Bytes.EMPTY)
                    .cell(row, Bytes.EMPTY))
            : cells.values());
  }

  private Optional<Mapping.Column> columnOf(String field) {
    if (columns.size() > MAX_CACHED_FIELDS) {
      columns.clear();
    }
    return columns.computeIfAbsent(field, name -> mapping.columnOf(name, importer::defaultFamily));
  }
}
