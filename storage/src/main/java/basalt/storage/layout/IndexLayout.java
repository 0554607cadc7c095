package basalt.storage.layout;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.Selection;
import basalt.api.index.EntryFormat;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexSchema;
import basalt.api.schema.FamilySchema;
import basalt.storage.cell.Family;
import java.util.List;

/**
 * One index of a region's table, parsed once.
 *
 * @param families those of its columns, in order of name
 * @param selection its columns
 */
public record IndexLayout(long id, EntryFormat format, List<Bytes> families, Selection selection) {
  private static final FamilySchema LOCAL_ENTRIES =
      FamilySchema.of("").with("BLOOMFILTER", "NONE").with("BLOCKSIZE", "4096");

  static IndexLayout of(IndexDefinition index) {
    EntryFormat format = new EntryFormat(index.schema());
    Selection.Builder selection = Selection.builder();
    format.columns().forEach(column -> selection.column(column.family(), column.qualifier()));
    return new IndexLayout(
        index.id(),
        format,
        format.columns().stream().map(IndexSchema.Column::family).distinct().toList(),
        selection.build());
  }

  public boolean isLocal() {
    return format.schema().local();
  }

  /** Returns the hidden family in which a local index has its entries. */
  Family localFamily() {
    return Family.of(-id, LOCAL_ENTRIES);
  }

  /** Whether a cell of the family can put a row in the index. */
  public boolean dependsOn(Family family) {
    return format.schema().everyRow() || families.contains(family.name());
  }

  /** Whether writing the cell can change a row's entries. */
  public boolean isAffectedBy(CellView cell) {
    return format.schema().everyRow() || hasColumnOf(cell);
  }

  /** Whether writing the cell can change one of its columns. */
  public boolean hasColumnOf(CellView cell) {
    List<Bytes> qualifiers = selection.columns().get(cell.family);
    if (qualifiers == null) {
      return false;
    }
    for (int i = 0; i < qualifiers.size(); i++) {
      if (cell.type.isFamilyMarker() || cell.compareQualifier(qualifiers.get(i)) == 0) {
        return true;
      }
    }
    return false;
  }
}
