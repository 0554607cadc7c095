package basalt.sql.expr;

import static basalt.sql.expr.ScalarFunction.stateful;
import static basalt.sql.expr.ScalarFunction.stateless;

import basalt.api.filter.GuardedPattern;
import basalt.sql.value.ArrayValues;
import basalt.sql.value.Casts;
import basalt.sql.value.DataType;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Texts;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Functions of arrays. Positions count from 1. */
final class ArrayFunctions {
  private static final SqlType TEXTS = SqlType.VARCHAR.array();

  /** Changes a list of an array's elements by some others, which have their type. */
  private interface Change {
    void apply(List<Value> elements, List<Value> others);
  }

  private ArrayFunctions() {}

  static List<ScalarFunction> all() {
    return List.of(
        stateful("ARRAY_ELEM", "RI", SqlType.NULL, ArrayFunctions::element)
            .giving(types -> types.get(0).element()),
        stateful(
            "ARRAY_LENGTH",
            "R",
            SqlType.INTEGER,
            call -> {
              SqlType type = call.operand(0).type().element();
              return (in, out) -> out.setLong(ArrayValues.length(in[0], type));
            }),
        changing("ARRAY_CAT", "RR", 0, List::addAll),
        changing(
            "ARRAY_APPEND",
            "RA",
            0,
            (elements, others) ->
                others.stream().filter(other -> !other.isNull()).forEach(elements::add)),
        changing("ARRAY_PREPEND", "AR", 1, (elements, others) -> elements.addAll(0, others)),
        changing(
            "ARRAY_REMOVE",
            "RA",
            0,
            (elements, others) ->
                elements.removeIf(
                    element ->
                        !element.isNull()
                            && !others.get(0).isNull()
                            && element.compareTo(others.get(0)) == 0)),
        stateful("ARRAY_FILL", "AI", SqlType.NULL, call -> (in, out) -> fill(in, call.type(), out))
            .giving(types -> types.get(0).array())
            .takingNull(),
        stateful(
                "ARRAY_TO_STRING",
                "RTt",
                SqlType.VARCHAR,
                call -> (in, out) -> join(in, call.operand(0).type(), out))
            .takingNull(),
        stateless("STRING_TO_ARRAY", "TTt", TEXTS, ArrayFunctions::splitAtText).takingNull(),
        stateful("REGEXP_SPLIT", "TT", TEXTS, call -> splitAtPattern()));
  }

  private static ScalarFunction.Body element(Expr.Call call) {
    SqlType type = call.type();
    return (in, out) -> {
      if (in[1].number < 0) {
        throw new IllegalArgumentException("the first element is number 1");
      }
      return in[1].number == 0 || in[1].number > ArrayValues.length(in[0], type)
          ? Value.NULL
          : ArrayValues.get(in[0], type, (int) in[1].number - 1, out);
    };
  }

  /** Takes which of the two arguments is the array to change. NULL is an empty array. */
  private static ScalarFunction changing(String name, String signature, int array, Change change) {
    boolean areBothArrays = signature.equals("RR");
    return stateful(
            name,
            signature,
            SqlType.NULL,
            call -> {
              SqlType type = call.type();
              SqlType other = call.operand(1 - array).type();
              return (in, out) -> {
                List<Value> elements = ArrayValues.elements(in[array], type);
                Value given =
                    Casts.assign(in[1 - array], other, areBothArrays ? type : type.element());
                change.apply(
                    elements, areBothArrays ? ArrayValues.elements(given, type) : List.of(given));
                return ArrayValues.of(elements, type, out);
              };
            })
        .giving(types -> typeOfChanged(name, types.get(array), types.get(1 - array), areBothArrays))
        .takingNull();
  }

  private static SqlType typeOfChanged(
      String name, SqlType array, SqlType other, boolean isOtherArray) {
    SqlType type = array.isNull() ? other.element().array() : array;
    if (!Casts.isAssignable(other, isOtherArray ? type : type.element())) {
      throw SqlError.TYPE_MISMATCH.exception("In %s, %s does not go with %s.", name, other, type);
    }
    return type;
  }

  private static Value fill(Value[] in, SqlType type, Value out) {
    if (in[1].isNull()) {
      return Value.NULL;
    }
    if (in[1].number < 1) {
      throw new IllegalArgumentException("an array has one element or more");
    }
    Value.checkLength(in[1].number);
    Value.checkLength(in[1].number * (type.element().width() > 0 ? 1 : Integer.BYTES));
    return ArrayValues.of(Collections.nCopies((int) in[1].number, in[0]), type, out);
  }

  /** A NULL element is left out, unless the third argument stands in for it. */
  private static Value join(Value[] in, SqlType array, Value out) {
    if (in[1].isNull()) {
      return Value.NULL;
    }
    SqlType type = array.element();
    // Phoenix pads each CHAR to the longest.
    int width =
        type.base() != DataType.CHAR
            ? 0
            : ArrayValues.elements(in[0], array).stream()
                .mapToInt(each -> each.length)
                .max()
                .orElse(0);
    Packer joined = new Packer();
    Value element = new Value();
    for (int i = 0; i < ArrayValues.length(in[0], type); i++) {
      Value text = ArrayValues.get(in[0], type, i, element);
      if (text.isNull()) {
        text = in.length > 2 ? in[2] : Value.NULL;
      } else if (type.family() != DataType.Family.TEXT) {
        text = Value.of(Texts.display(text, type));
      } else if (width > 0) {
        text =
            new Value()
                .setBytes(StoredValues.encode(text, new SqlType(DataType.CHAR, width, 0)).array());
      }
      if (!text.isNull()) {
        joined.raw(in[1].bytes, in[1].offset, joined.size() > 0 ? in[1].length : 0);
        Value.checkLength(joined.raw(text.bytes, text.offset, text.length).size());
      }
    }
    return out.setBytes(joined.toArray());
  }

  /** With no delimiter, each character is an element. Empty ones at the end are left out. */
  private static Value splitAtText(Value[] in, Value out) {
    if (in[0].isNull()) {
      return Value.NULL;
    }
    String text = in[0].toText();
    Stream<String> parts =
        in[1].isNull()
            ? text.codePoints().mapToObj(Character::toString)
            : Stream.of(text.split(Pattern.quote(in[1].toText())));
    return ArrayValues.of(
        parts
            .map(Value::of)
            .map(part -> in.length > 2 && part.equals(in[2]) ? Value.NULL : part)
            .toList(),
        TEXTS,
        out);
  }

  private static ScalarFunction.Body splitAtPattern() {
    LastResult<GuardedPattern> patterns = new LastResult<>(in -> Regexes.compile(in[0], 0));
    return (in, out) -> {
      String text = in[0].toText();
      return patterns
          .of(in, 1)
          .match(
              in[0].bytes,
              in[0].offset,
              in[0].length,
              matcher -> {
                List<Value> parts = new ArrayList<>();
                int start = 0;
                while (matcher.find()) {
                  if (matcher.end() > matcher.start()
                      || (matcher.start() > 0 && matcher.start() < text.length())) {
                    parts.add(Value.of(text.substring(start, matcher.start())));
                    start = matcher.end();
                  }
                }
                parts.add(Value.of(text.substring(start)));
                return ArrayValues.of(parts, TEXTS, out);
              });
    };
  }
}
