package basalt.transfer.phoenix;

import basalt.api.TableName;
import basalt.sql.value.DataType;
import java.util.List;
import java.util.Optional;

/**
 * A table, view or index in Phoenix's catalog.
 *
 * @param header its row that names no column
 * @param columns in order. Since Phoenix 4.15, a view lists only those that it adds.
 * @param links its rows that point at other entries, or at columns that it has dropped
 */
record PhoenixEntry(
    PhoenixName name, SystemRow header, List<PhoenixColumn> columns, List<SystemRow> links) {
  static final String LINK_TYPE = "LINK_TYPE";
  static final int LINK_TO_TABLE = 2;
  static final int LINK_TO_VIEW = 3;
  static final int LINK_TO_DROPPED_COLUMN = 5;
  static final int LINK_TO_TRANSFORMED = 7;

  private static final int MAPPED_VIEW = 1;
  private static final int LOCAL_INDEX = 2;
  private static final int SINGLE_CELL = 2;

  private String kind() {
    return header.text("TABLE_TYPE");
  }

  /** Whether it has a table of its own in HBase, with a user's rows. */
  boolean isStored() {
    return kind().equals("u") || isMappedView();
  }

  boolean isMappedView() {
    return kind().equals("v")
        && header.small("VIEW_TYPE", DataType.UNSIGNED_TINYINT) == MAPPED_VIEW;
  }

  /** Whether it selects from a table or another view. */
  boolean isDerivedView() {
    return kind().equals("v") && !isMappedView();
  }

  boolean isIndex() {
    return kind().equals("i");
  }

  boolean isLocalIndex() {
    return header.small("INDEX_TYPE", DataType.UNSIGNED_TINYINT) == LOCAL_INDEX;
  }

  int saltBuckets() {
    return header.small("SALT_BUCKETS", DataType.INTEGER);
  }

  /** Returns the width of its numbered qualifiers, or 0 if they are names. */
  int qualifierBytes() {
    return header.small("ENCODING_SCHEME", DataType.TINYINT);
  }

  boolean isSingleCell() {
    return header.small("IMMUTABLE_STORAGE_SCHEME", DataType.TINYINT) == SINGLE_CELL;
  }

  Optional<SystemRow> link(int type) {
    return links.stream()
        .filter(link -> link.small(LINK_TYPE, DataType.UNSIGNED_TINYINT) == type)
        .findFirst();
  }

  /** Returns the name of the table in HBase, if it {@link #isStored}. */
  TableName stored() {
    return header.flag("IS_NAMESPACE_MAPPED") ? name.inBasalt() : TableName.of(name.dotted());
  }

  /** Returns a view's WHERE, which includes its parents', or nothing. */
  String condition() {
    String[] parts = header.text("VIEW_STATEMENT").split(" WHERE ", 2);
    return parts.length == 2 ? parts[1] : "";
  }

  @Override
  public String toString() {
    return (isIndex() ? "index " : kind().equals("v") ? "view " : "table ") + name;
  }
}
