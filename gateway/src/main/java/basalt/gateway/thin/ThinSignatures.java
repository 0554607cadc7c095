package basalt.gateway.thin;

import basalt.sql.value.DataType;
import java.sql.ParameterMetaData;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.SqlType;
import org.jspecify.annotations.Nullable;

/** Describes columns and parameters. A thin driver encodes and decodes values by these types. */
final class ThinSignatures {
  /** Phoenix numbers an array's type so far above its elements'. */
  private static final int ARRAY_TYPES = 3000;

  private static final int MILLISECOND_DIGITS = 3;

  private ThinSignatures() {}

  static Meta.Signature of(
      String sql, @Nullable ResultSetMetaData result, List<AvaticaParameter> parameters)
      throws SQLException {
    List<ColumnMetaData> columns = new ArrayList<>();
    for (int i = 1; result != null && i <= result.getColumnCount(); i++) {
      columns.add(column(result, i));
    }
    // With any other kind, Java's driver would look for the count of updated rows in a frame.
    return new Meta.Signature(
        columns, sql, parameters, Map.of(), Meta.CursorFactory.LIST, Meta.StatementType.SELECT);
  }

  static DataType typeNamed(String name) {
    return name.equals("ANY") ? DataType.NULL : DataType.valueOf(name.replace(' ', '_'));
  }

  private static ColumnMetaData column(ResultSetMetaData result, int i) throws SQLException {
    DataType type = typeNamed(result.getColumnTypeName(i));
    return new ColumnMetaData(
        i - 1,
        false,
        result.isCaseSensitive(i),
        true,
        false,
        result.isNullable(i),
        result.isSigned(i),
        // Java's driver pads a CHAR to this size.
        type == DataType.CHAR ? result.getPrecision(i) : result.getColumnDisplaySize(i),
        result.getColumnLabel(i),
        // The drivers for Go and Python name a column by this, and not by its label.
        result.getColumnLabel(i),
        result.getSchemaName(i),
        type.jdbcType() == Types.TIMESTAMP ? MILLISECOND_DIGITS : result.getPrecision(i),
        result.getScale(i),
        result.getTableName(i),
        result.getCatalogName(i),
        typeOf(type),
        true,
        false,
        false,
        result.getColumnClassName(i));
  }

  private static ColumnMetaData.AvaticaType typeOf(DataType type) {
    if (type.isArray()) {
      DataType element = type.element();
      Rep rep = Rep.serialRepOf(SqlType.valueOf(element.jdbcType()));
      return ColumnMetaData.array(
          ColumnMetaData.scalar(element.jdbcType(), element.name(), rep),
          type.toString(),
          Rep.ARRAY);
    }
    // Older drivers cannot read a column of the type NULL.
    int id = type == DataType.NULL ? Types.VARCHAR : type.jdbcType();
    // Go's driver knows a time only by its standard name.
    DataType named = type.family() == DataType.Family.MOMENT ? type.signed() : type;
    return ColumnMetaData.scalar(id, named.name(), Rep.of(SqlType.valueOf(id).internal));
  }

  static List<AvaticaParameter> parameters(ParameterMetaData given) throws SQLException {
    List<AvaticaParameter> parameters = new ArrayList<>();
    for (int i = 1; i <= given.getParameterCount(); i++) {
      DataType type = typeNamed(given.getParameterTypeName(i));
      // Python's driver refuses a parameter of no type.
      DataType sent = type == DataType.NULL ? DataType.VARCHAR : type;
      parameters.add(
          new AvaticaParameter(
              given.isSigned(i),
              given.getPrecision(i),
              given.getScale(i),
              sent.isArray() ? ARRAY_TYPES + sent.element().jdbcType() : sent.jdbcType(),
              sent.toString(),
              given.getParameterClassName(i),
              "?" + i));
    }
    return parameters;
  }
}
