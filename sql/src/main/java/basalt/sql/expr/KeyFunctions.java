package basalt.sql.expr;

import basalt.api.Bytes;
import basalt.runtime.Randomness;
import basalt.sql.value.Packer;
import basalt.sql.value.SortKeys;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Value;
import java.text.Collator;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32C;

/** Functions that make keys to sort by, or that look at a row's own. */
final class KeyFunctions {
  private KeyFunctions() {}

  static List<ScalarFunction> all() {
    return List.of(
        ScalarFunction.stateful("COLLATION_KEY", "TTlii", SqlType.VARBINARY, call -> collation())
            .takingNull(),
        // In Phoenix it flips the stored bits, and leaves the value as it is.
        ScalarFunction.stateless("INVERT", "A", SqlType.NULL, (in, out) -> in[0])
            .giving(types -> types.get(0)),
        ScalarFunction.stateless("$PAIR", "AA", SqlType.VARBINARY, KeyFunctions::pair).takingNull(),
        ScalarFunction.stateful(
                "$STORED_PAIR",
                "AA",
                SqlType.VARBINARY,
                call -> (in, out) -> storedPair(in, call, out))
            .takingNull(),
        ScalarFunction.stateless(
            "$PRINTABLE",
            "B",
            SqlType.VARCHAR,
            (in, out) -> out.setText(Bytes.wrap(in[0].toBytes()).toString())),
        ScalarFunction.stateless("$SAMPLED", "BN", SqlType.BOOLEAN, KeyFunctions::isSampled));
  }

  /** Takes text, a locale, whether to ignore case, a strength and a decomposition. */
  private static ScalarFunction.Body collation() {
    LastResult<Locale> locales =
        new LastResult<>(in -> Locale.forLanguageTag(in[0].toText().replace('_', '-')));
    LastResult<CollationKeys> collators =
        new LastResult<>(
            in -> {
              if (in[0].toText().matches("(?i).*_(STROKE|PINYIN)")) {
                throw SqlError.UNSUPPORTED.exception(
                    "Basalt has no collation by strokes or pinyin, such as %s.", in[0]);
              }
              Collator collator = Collator.getInstance(locales.of(in, 0, 1));
              if (in.length > 2 && !in[2].isNull()) {
                collator.setStrength(Math.toIntExact(in[2].number));
              }
              if (in.length > 3 && !in[3].isNull()) {
                collator.setDecomposition(Math.toIntExact(in[3].number));
              }
              return new CollationKeys(collator);
            });
    return (in, out) -> {
      if (in[0].isNull() || in[1].isNull()) {
        return Value.NULL;
      }
      Value.checkLength((long) Long.BYTES * in[0].length);
      String text =
          in.length > 2 && in[2].isTrue()
              ? in[0].toText().toUpperCase(locales.of(in, 1, 2))
              : in[0].toText();
      return out.setBytes(collators.of(in, 1).of(text));
    };
  }

  /** Takes a row's key and a percentage. A larger sample has all the rows of a smaller one. */
  private static Value isSampled(Value[] in, Value out) {
    CRC32C hash = new CRC32C();
    hash.update(in[0].bytes, in[0].offset, in[0].length);
    // A checksum alone is too regular for keys that count up.
    return Value.of(Randomness.seeded(hash.getValue()).nextDouble(100) < in[1].toDouble());
  }

  /** Returns bytes that differ just when either value does, or NULL if both are. */
  private static Value pair(Value[] in, Value out) {
    Packer key = new Packer();
    SortKeys.append(in[0], key);
    SortKeys.append(in[1], key);
    return in[0].isNull() && in[1].isNull() ? Value.NULL : out.setBytes(key.toArray());
  }

  /** Returns two values as they would lie in a row key. */
  private static Value storedPair(Value[] in, Expr.Call call, Value out) {
    SqlType first = call.operand(0).type();
    Packer key = new Packer().raw(StoredValues.encode(in[0], first));
    if (first.width() == 0 && !in[1].isNull()) {
      key.octet(0);
    }
    return out.setBytes(key.raw(StoredValues.encode(in[1], call.operand(1).type())).toArray());
  }
}
