package basalt.sql.expr;

import basalt.sql.value.DataType;
import basalt.sql.value.JsonPath;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.List;
import java.util.Optional;

/** Functions of JSON, which is text. A path that leads nowhere gives NULL. */
final class JsonFunctions {
  private static final SqlType JSON = SqlType.of(DataType.JSON);

  /** Makes the result of the arguments and of what the path, which is the second, leads to. */
  private interface Body {
    Value apply(Value[] in, Optional<JsonPath.Found> found, Value out);
  }

  private JsonFunctions() {}

  static List<ScalarFunction> all() {
    return List.of(
        atPath(
            "JSON_VALUE",
            "TT",
            SqlType.VARCHAR,
            (in, found, out) -> out.setText(found.map(JsonPath.Found::content).orElse(""))),
        atPath(
            "JSON_QUERY",
            "TT",
            SqlType.VARCHAR,
            (in, found, out) ->
                found
                    .filter(value -> !value.isScalar())
                    .map(
                        value ->
                            out.setBytes(
                                in[0].bytes,
                                in[0].offset + value.start(),
                                value.end() - value.start()))
                    .orElse(Value.NULL)),
        atPath(
            "JSON_EXISTS", "TT", SqlType.BOOLEAN, (in, found, out) -> Value.of(found.isPresent())),
        atPath(
            "JSON_MODIFY",
            "TTT",
            JSON,
            (in, found, out) ->
                found.map(value -> replace(in[0], value, in[2], out)).orElse(in[0])));
  }

  private static ScalarFunction atPath(String name, String signature, SqlType type, Body body) {
    return ScalarFunction.stateful(
        name,
        signature,
        type,
        call -> {
          LastResult<JsonPath> paths = new LastResult<>(in -> new JsonPath(in[0].toText()));
          return (in, out) -> body.apply(in, paths.of(in, 1, 2).find(in[0]), out);
        });
  }

  private static Value replace(Value json, JsonPath.Found old, Value value, Value out) {
    JsonPath.requireJson(value);
    return out.setBytes(
        new Packer()
            .raw(json.bytes, json.offset, old.start())
            .raw(value.bytes, value.offset, value.length)
            .raw(json.bytes, json.offset + old.end(), json.length - old.end())
            .toArray());
  }
}
