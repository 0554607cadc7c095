package basalt.sql.catalog;

import basalt.api.TableName;
import basalt.api.index.IndexSchema;
import basalt.api.index.IndexStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An index as a table or view knows it.
 *
 * @param name which for a view's index need not be that of the stored one
 * @param parts those that were asked for: not the tenant's field, or the marker
 */
public record IndexDef(String name, Relation relation, IndexStatus status, List<Part> parts) {
  private static final String OPTION_MARK = "\0";

  /** A column, or an expression under its text. */
  public record Part(ColumnDef column, boolean isComputed, boolean descending) {}

  /**
   * Returns the indexes that were created on a relation itself, and not on its parents or views.
   */
  public static List<IndexDef> allOn(Relation relation) {
    List<IndexDef> all = new ArrayList<>();
    for (IndexStatus status : IndexStatus.of(relation.schema())) {
      String stored = status.schema().name();
      Stream<String> names =
          relation.view().isPresent()
              ? relation.view().get().indexes().entrySet().stream()
                  .filter(link -> link.getValue().equals(stored))
                  .map(Map.Entry::getKey)
              : Stream.of(stored).filter(name -> !relation.table().isIndexOfViews(name));
      names.forEach(
          name ->
              all.add(new IndexDef(name, relation, status, partsOf(status.schema(), relation))));
    }
    return all;
  }

  /** Finds an index by the name that it has as a table. */
  public static Optional<IndexDef> find(TableName name, SqlCatalog catalog) {
    return catalog.all().stream()
        .filter(relation -> relation.name().namespace().equals(name.namespace()))
        .flatMap(relation -> allOn(relation).stream())
        .filter(index -> index.name.equals(name.qualifier()))
        .max(Comparator.comparing(index -> index.relation.owner()));
  }

  private static List<Part> partsOf(IndexSchema index, Relation relation) {
    List<Part> parts = new ArrayList<>();
    for (IndexSchema.Part part : index.parts()) {
      int position = relation.columnOf(part.source());
      if (part.source() instanceof IndexSchema.Computed computed) {
        parts.add(
            new Part(
                Formula.unpack(computed.formula()).asColumn(computed.text()),
                true,
                part.descending()));
      } else if (position >= 0
          && !(relation.table().isMultiTenant()
              && relation.columns().get(position).keyPosition() == 0)) {
        parts.add(new Part(relation.columns().get(position), false, part.descending()));
      }
    }
    return parts;
  }

  public IndexSchema schema() {
    return status.schema();
  }

  public List<ColumnDef> covered() {
    return schema().covered().stream()
        .mapToInt(relation::columnOf)
        .filter(position -> position >= 0)
        .mapToObj(relation.columns()::get)
        .toList();
  }

  /** Returns what orders it: its parts, and then the rest of the table's key. */
  public List<Part> keyAsTable() {
    return Stream.concat(
            parts.stream(),
            relation.key().fields().stream()
                .filter(
                    field ->
                        relation.visibleColumns().contains(field)
                            && parts.stream().noneMatch(part -> part.column.equals(field)))
                .map(field -> new Part(field, false, field.descending())))
        .toList();
  }

  /** Returns what Phoenix calls a column in an index. */
  public static String labelOf(ColumnDef column) {
    return column.family().toText() + ":" + column.name();
  }

  /** Names an index's option among the properties of its table or view. */
  public static String propertyOf(String index, String option) {
    return index + OPTION_MARK + option;
  }

  public static boolean isOption(String property) {
    return property.contains(OPTION_MARK);
  }

  /** Returns the options that ALTER INDEX has set. They only tune Phoenix. */
  public Map<String, String> options() {
    String prefix = propertyOf(name, "");
    return relation.ownProperties().entrySet().stream()
        .filter(property -> property.getKey().startsWith(prefix))
        .collect(
            Collectors.toMap(
                property -> property.getKey().substring(prefix.length()), Map.Entry::getValue));
  }
}
