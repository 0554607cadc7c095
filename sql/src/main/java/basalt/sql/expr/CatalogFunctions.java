package basalt.sql.expr;

import basalt.sql.value.DataType;
import basalt.sql.value.SqlType;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Functions that give the words for the codes in SYSTEM.CATALOG. */
final class CatalogFunctions {
  private CatalogFunctions() {}

  static List<ScalarFunction> all() {
    return List.of(
        naming(
            "SQLTABLETYPE",
            Map.of("'s'", "SYSTEM TABLE", "'u'", "TABLE", "'v'", "VIEW", "'i'", "INDEX")),
        naming("INDEXSTATENAME", Map.of("'a'", "ACTIVE", "'b'", "BUILDING")),
        naming("SQLINDEXTYPE", Map.of("1", "GLOBAL", "2", "LOCAL")),
        naming(
            "SQLTYPENAME",
            Stream.of(DataType.values())
                .collect(
                    Collectors.toMap(
                        type -> Integer.toString(type.phoenixId()), DataType::toString))));
  }

  /** Takes the words by their codes as literals. */
  private static ScalarFunction naming(String name, Map<String, String> words) {
    return ScalarFunction.stateless(
        name,
        "A",
        SqlType.VARCHAR,
        (in, out) -> out.setText(words.getOrDefault(in[0].toString(), "")));
  }
}
