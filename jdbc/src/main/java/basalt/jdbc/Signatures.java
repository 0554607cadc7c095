package basalt.jdbc;

import basalt.sql.value.DataType;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlType;
import java.sql.ResultSetMetaData;
import java.sql.Types;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;

/** Describes parameters and columns to Avatica. */
final class Signatures {
  /** Stands in until a program asks for a parameter's type, which takes a call. */
  private static final AvaticaParameter ANY =
      new AvaticaParameter(true, 0, 0, Types.OTHER, "ANY", Object.class.getName(), "?");

  /** For a value with no stated limit. */
  private static final int DISPLAY_SIZE = 40;

  private Signatures() {}

  static Meta.Signature ofStatement(String sql, int parameters) {
    return new Meta.Signature(
        List.of(),
        sql,
        Collections.nCopies(parameters, ANY),
        Map.of(),
        null,
        Meta.StatementType.SELECT);
  }

  static Meta.Signature ofResult(List<ResultColumn> columns) {
    List<ColumnMetaData> described =
        IntStream.range(0, columns.size()).mapToObj(i -> describe(columns.get(i), i)).toList();
    return new Meta.Signature(described, "", List.of(), Map.of(), null, Meta.StatementType.SELECT);
  }

  private static ColumnMetaData describe(ResultColumn column, int position) {
    SqlType type = column.type();
    int signAndPoint = type.family().isNumber() ? 2 : 0;
    return new ColumnMetaData(
        position,
        false,
        type.family() == DataType.Family.TEXT,
        true,
        false,
        column.nullable() ? ResultSetMetaData.columnNullable : ResultSetMetaData.columnNoNulls,
        type.family().isNumber() && !type.base().isUnsigned(),
        type.size() == 0 ? DISPLAY_SIZE : type.size() + signAndPoint,
        column.label(),
        column.name().isEmpty() ? column.label() : column.name(),
        column.schema(),
        // With 38 digits and no places, programs would take a bare DECIMAL for a whole number.
        type.base() == DataType.DECIMAL ? type.precision() : type.size(),
        type.scale(),
        column.table(),
        "",
        typeOf(type.base()),
        true,
        false,
        false,
        JavaValues.classOf(type.base()).getName());
  }

  private static ColumnMetaData.AvaticaType typeOf(DataType type) {
    return type.isArray()
        ? ColumnMetaData.array(typeOf(type.element()), type.toString(), ColumnMetaData.Rep.ARRAY)
        : ColumnMetaData.scalar(type.jdbcType(), type.toString(), ColumnMetaData.Rep.OBJECT);
  }

  static AvaticaParameter ofParameter(SqlType type) {
    return type.isNull()
        ? ANY
        : new AvaticaParameter(
            type.family().isNumber() && !type.base().isUnsigned(),
            type.size(),
            type.scale(),
            type.base().jdbcType(),
            type.base().toString(),
            JavaValues.classOf(type.base()).getName(),
            "?");
  }
}
