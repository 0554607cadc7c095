package basalt.sql;

import basalt.sql.value.Packer;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlType;
import basalt.sql.value.Unpacker;
import java.util.List;

/**
 * What a statement takes and gives.
 *
 * @param columns none unless it is a query
 * @param parameters their types; for a NULL, the one that its place suggests
 */
public record Description(List<ResultColumn> columns, List<SqlType> parameters) {
  public void pack(Packer out) {
    out.list(columns, ResultColumn::pack).list(parameters, SqlType::pack);
  }

  public static Description unpack(Unpacker in) {
    return new Description(
        in.list(ResultColumn::unpack), in.remaining() == 0 ? List.of() : in.list(SqlType::unpack));
  }
}
