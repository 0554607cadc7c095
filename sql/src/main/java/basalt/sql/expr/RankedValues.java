package basalt.sql.expr;

import basalt.sql.value.Packer;
import basalt.sql.value.SortKeys;
import basalt.sql.value.SqlType;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Puts a value behind the sort key of another, so that MIN or MAX picks the first or last value of
 * a group. The length of the key comes at the end.
 */
final class RankedValues {
  private RankedValues() {}

  static List<ScalarFunction> all() {
    return List.of(
        // The third argument turns the order around.
        ScalarFunction.stateful("$RANKED", "AAL", SqlType.VARBINARY, call -> ranking()),
        // The second argument is there for its type.
        new ScalarFunction(
            "$UNRANKED",
            "BA",
            types -> types.get(1),
            call -> (in, out) -> unranked(in[0], out),
            true));
  }

  private static ScalarFunction.Body ranking() {
    Packer ranked = new Packer();
    return (in, out) -> {
      SortKeys.append(in[0], in[2].isTrue(), false, ranked.clear());
      int keyLength = ranked.size();
      ranked.value(in[1]).fixed(keyLength, Integer.BYTES);
      return out.setBytes(ranked.array(), 0, ranked.size());
    };
  }

  static Value unranked(Value ranked, Value out) {
    if (ranked.isNull()) {
      return ranked;
    }
    int end = ranked.offset + ranked.length - Integer.BYTES;
    int start = ranked.offset + ByteBuffer.wrap(ranked.bytes).getInt(end);
    return new Unpacker(Arrays.copyOfRange(ranked.bytes, start, end)).value(out);
  }
}
