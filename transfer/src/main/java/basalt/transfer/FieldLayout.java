package basalt.transfer;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.transfer.typed.Mapping;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A {@link Mapping} applied to a fixed list of fields, as a CSV file or a query has. */
public final class FieldLayout {
  private final List<Integer> keyFields;

  /** In the order of their columns. */
  private final List<Map.Entry<Integer, Mapping.Column>> valueFields = new ArrayList<>();

  private final Mapping.Column presence;

  public FieldLayout(List<String> names, Mapping mapping, Importer importer) {
    keyFields =
        mapping.keyFields().isEmpty()
            ? List.of(0)
            : mapping.keyFields().stream().map(key -> Mapping.indexOf(names, key)).toList();
    if (mapping.keyFields().isEmpty()) {
      importer.noteDefaultKey(names.get(0));
    }
    Set<Integer> mapped =
        mapping.columns().keySet().stream()
            .map(name -> Mapping.indexOf(names, name))
            .collect(Collectors.toSet());
    Set<Mapping.Column> used = new HashSet<>();
    for (int i = 0; i < names.size(); i++) {
      Optional<Mapping.Column> column =
          keyFields.contains(i) && !mapped.contains(i)
              ? Optional.empty()
              : mapping.columnOf(names.get(i), importer::defaultFamily);
      if (column.isPresent()) {
        if (!used.add(column.get())) {
          throw ErrorCode.INVALID_ARGUMENT.exception(
              "Two columns are named '%s'. Rename one.", names.get(i));
        }
        valueFields.add(Map.entry(i, column.get()));
      }
    }
    valueFields.sort(Map.Entry.comparingByValue(Mapping.Column.ORDER));
    presence =
        new Mapping.Column(
            valueFields.isEmpty()
                ? mapping.defaultFamily(importer::defaultFamily)
                : valueFields.get(0).getValue().family(),
            Bytes.EMPTY);
  }

  /**
   * Takes a record's values, null where it has none. One with only a key gets an empty cell, so
   * that its row exists.
   */
  public List<Cell> cells(List<@Nullable Bytes> values) throws Mapping.BadRecord {
    List<Bytes> keyParts = new ArrayList<>(keyFields.size());
    for (int field : keyFields) {
      keyParts.add(Objects.requireNonNullElse(values.get(field), Bytes.EMPTY));
    }
    Bytes row = Mapping.key(keyParts);
    List<Cell> cells = new ArrayList<>(valueFields.size());
    for (Map.Entry<Integer, Mapping.Column> field : valueFields) {
      Bytes value = values.get(field.getKey());
      if (value != null) {
        cells.add(field.getValue().cell(row, value));
      }
    }
    if (cells.isEmpty()) {
      cells.add(presence.cell(row, Bytes.EMPTY));
    }
    return cells;
  }
}
