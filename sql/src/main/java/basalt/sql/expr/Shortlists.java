package basalt.sql.expr;

import basalt.api.Bytes;
import basalt.sql.value.ArrayValues;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The least few of some {@link RankedValues}, as one value that regions can combine: how many are
 * wanted, how many there are, where the last starts, and then in order each with its length.
 */
final class Shortlists {
  /** Each value that gets on a list copies it. */
  private static final int MAX_WANTED = 10_000;

  private static final int COUNT = Integer.BYTES;
  private static final int LAST = 2 * Integer.BYTES;
  private static final int FIRST = 3 * Integer.BYTES;

  private Shortlists() {}

  static List<ScalarFunction> all() {
    return List.of(
        ScalarFunction.stateful("$SHORTLIST", "BI", SqlType.VARBINARY, call -> ofOne()),
        // The second argument is there for its type.
        new ScalarFunction(
            "$LAST_WANTED", "BA", types -> types.get(1), call -> Shortlists::lastWanted, true),
        new ScalarFunction(
            "$ALL_WANTED",
            "BA",
            types -> types.get(1).array(),
            call -> (in, out) -> ArrayValues.of(values(in[0]), call.type(), out),
            true));
  }

  private static ScalarFunction.Body ofOne() {
    Packer list = new Packer();
    return (in, out) -> {
      if (in[1].number < 1 || in[1].number > MAX_WANTED) {
        throw SqlError.LIMIT.exception(
            "NTH_VALUE, FIRST_VALUES and LAST_VALUES count from 1 to %d, not to %s.",
            MAX_WANTED, in[1]);
      }
      list.clear()
          .fixed(in[1].number, Integer.BYTES)
          .fixed(1, Integer.BYTES)
          .fixed(FIRST, Integer.BYTES);
      list.fixed(in[0].length, Integer.BYTES).raw(in[0].bytes, in[0].offset, in[0].length);
      return out.setBytes(list.array(), 0, list.size());
    };
  }

  /** Makes the state the least few of both lists. */
  static void merge(Value state, Value more) {
    int wanted = intAt(state, 0);
    if (intAt(state, COUNT) == wanted && compare(state, intAt(state, LAST), more, FIRST) <= 0) {
      return;
    }
    int count = Math.min(wanted, intAt(state, COUNT) + intAt(more, COUNT));
    ByteBuffer merged =
        ByteBuffer.allocate(state.length + more.length).putInt(wanted).putInt(count).putInt(0);
    int inState = FIRST;
    int inMore = FIRST;
    for (int i = 0; i < count; i++) {
      merged.putInt(LAST, merged.position());
      if (inMore == more.length
          || (inState < state.length && compare(state, inState, more, inMore) <= 0)) {
        inState = copy(state, inState, merged);
      } else {
        inMore = copy(more, inMore, merged);
      }
    }
    Value.checkLength(merged.position());
    state.setBytes(merged.array(), 0, merged.position());
  }

  /** Returns where the next entry starts. */
  private static int copy(Value list, int at, ByteBuffer into) {
    int size = Integer.BYTES + intAt(list, at);
    into.put(list.bytes, list.offset + at, size);
    return at + size;
  }

  private static int compare(Value left, int inLeft, Value right, int inRight) {
    return Bytes.compare(
        left.bytes,
        left.offset + inLeft + Integer.BYTES,
        intAt(left, inLeft),
        right.bytes,
        right.offset + inRight + Integer.BYTES,
        intAt(right, inRight));
  }

  private static int intAt(Value list, int at) {
    return ByteBuffer.wrap(list.bytes).getInt(list.offset + at);
  }

  private static Value lastWanted(Value[] in, Value out) {
    return in[0].isNull() || intAt(in[0], COUNT) < intAt(in[0], 0)
        ? Value.NULL
        : valueAt(in[0], intAt(in[0], LAST), out);
  }

  private static List<Value> values(Value list) {
    List<Value> values = new ArrayList<>();
    for (int at = FIRST;
        !list.isNull() && at < list.length;
        at += Integer.BYTES + intAt(list, at)) {
      values.add(valueAt(list, at, new Value()));
    }
    return values;
  }

  private static Value valueAt(Value list, int at, Value out) {
    return RankedValues.unranked(
        new Value().setBytes(list.bytes, list.offset + at + Integer.BYTES, intAt(list, at)), out);
  }
}
