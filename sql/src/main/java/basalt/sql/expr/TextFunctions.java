package basalt.sql.expr;

import static basalt.sql.expr.ScalarFunction.stateful;
import static basalt.sql.expr.ScalarFunction.stateless;
import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.Bytes;
import basalt.api.filter.GuardedPattern;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Texts;
import basalt.sql.value.Value;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Functions of strings. Positions count characters from 1. */
final class TextFunctions {
  private static final SqlType TEXT = SqlType.VARCHAR;
  private static final String BASE62 =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

  private TextFunctions() {}

  static List<ScalarFunction> all() {
    return List.of(
        stateful("||", "AA", TEXT, TextFunctions::concatenation).takingNull(),
        casing("UPPER", String::toUpperCase),
        casing("LOWER", String::toLowerCase),
        stateless(
            "REVERSE",
            "T",
            TEXT,
            (in, out) -> out.setText(new StringBuilder(in[0].toText()).reverse().toString())),
        stateless("LENGTH", "T", SqlType.INTEGER, (in, out) -> out.setLong(Texts.length(in[0]))),
        stateless("OCTET_LENGTH", "B", SqlType.INTEGER, (in, out) -> out.setLong(in[0].length)),
        stateless("LTRIM", "T", TEXT, (in, out) -> Texts.trimStart(in[0], out)),
        stateless("RTRIM", "T", TEXT, (in, out) -> Texts.trimEnd(in[0], out)),
        stateless("TRIM", "T", TEXT, (in, out) -> Texts.trimEnd(Texts.trimStart(in[0], out), out)),
        stateless("SUBSTR", "TIi", TEXT, TextFunctions::substring),
        stateless("SUBSTRING", "TIi", TEXT, TextFunctions::substring),
        stateless("INSTR", "TT", SqlType.INTEGER, TextFunctions::position),
        stateless("LPAD", "TIt", TEXT, (in, out) -> pad(in, out, true)).takingNull(),
        stateless("RPAD", "TIt", TEXT, (in, out) -> pad(in, out, false)).takingNull(),
        stateful("REPLACE", "TTt", TEXT, call -> replacement(true)).takingNull(),
        stateful("REGEXP_REPLACE", "TTt", TEXT, call -> replacement(false)).takingNull(),
        stateful("REGEXP_SUBSTR", "TTi", TEXT, call -> firstMatch()),
        stateless("MD5", "B", SqlType.VARBINARY, TextFunctions::md5),
        stateless(
            "GET_BYTE",
            "BI",
            SqlType.INTEGER,
            (in, out) -> out.setLong(byteAt(in[0], in[1].number))),
        stateless(
            "GET_BIT",
            "BI",
            SqlType.INTEGER,
            (in, out) ->
                out.setLong(
                    (byteAt(in[0], Math.floorDiv(in[1].number, 8)) >> (in[1].number % 8)) & 1)),
        stateless(
            "SET_BYTE",
            "BII",
            SqlType.VARBINARY,
            (in, out) -> withByte(in[0], in[1].number, in[2].number, out)),
        stateless("SET_BIT", "BII", SqlType.VARBINARY, TextFunctions::withBit),
        stateless("ENCODE", "IT", TEXT, TextFunctions::encode),
        stateless("DECODE", "TT", SqlType.VARBINARY, TextFunctions::decode));
  }

  /** The second argument is a locale, such as tr_TR. */
  private static ScalarFunction casing(String name, BiFunction<String, Locale, String> change) {
    return stateless(
        name,
        "Tt",
        TEXT,
        (in, out) ->
            out.setText(
                change.apply(
                    in[0].toText(),
                    in.length > 1
                        ? Locale.forLanguageTag(in[1].toText().replace('_', '-'))
                        : Locale.ROOT)));
  }

  /** NULL is the empty string here. Values of other types join as they are displayed. */
  private static ScalarFunction.Body concatenation(Expr.Call call) {
    Packer joined = new Packer();
    return (in, out) -> {
      joined.clear();
      for (int i = 0; i < in.length; i++) {
        if (in[i].kind == Value.Kind.BYTES) {
          joined.raw(in[i].bytes, in[i].offset, in[i].length);
        } else if (!in[i].isNull()) {
          joined.raw(Bytes.of(Texts.display(in[i], call.operand(i).type())));
        }
      }
      return out.setBytes(joined.toArray());
    };
  }

  /** A start of 0 is that of 1, and a negative one counts from the end. */
  private static Value substring(Value[] in, Value out) {
    Value text = in[0];
    long skipped =
        in[1].number < 0 ? Texts.length(text) + in[1].number : Math.max(0, in[1].number - 1);
    if (skipped < 0) {
      return out.setNull();
    }
    int start = Texts.advance(text, text.offset, skipped);
    int end = in.length > 2 ? Texts.advance(text, start, in[2].number) : text.offset + text.length;
    return out.setBytes(text.bytes, start, end - start);
  }

  private static Value position(Value[] in, Value out) {
    String text = in[0].toText();
    int index = text.indexOf(in[1].toText());
    return out.setLong(index < 0 ? 0 : text.codePointCount(0, index) + 1);
  }

  /** As in Phoenix, NULL text is the empty string here. */
  private static Value pad(Value[] in, Value out, boolean atStart) {
    Value text = in[0].isNull() ? Value.NULL : in[0];
    Value filler = in.length > 2 ? in[2] : Value.of(" ");
    if (in[1].isNull() || filler.isNull()) {
      return Value.NULL;
    }
    Value.checkLength(in[1].number);
    long missing = Math.max(0, in[1].number) - Texts.length(text);
    if (missing <= 0) {
      return substring(new Value[] {text, Value.of(1), in[1]}, out);
    }
    int fillerLength = Math.max(1, Texts.length(filler));
    int partEnd = Texts.advance(filler, filler.offset, missing % fillerLength);
    String padding =
        filler.toText().repeat((int) (missing / fillerLength))
            + new String(filler.bytes, filler.offset, partEnd - filler.offset, UTF_8);
    return out.setText(atStart ? padding + text.toText() : text.toText() + padding);
  }

  private static ScalarFunction.Body replacement(boolean literal) {
    LastResult<GuardedPattern> patterns =
        new LastResult<>(in -> Regexes.compile(in[0], literal ? Pattern.LITERAL : 0));
    return (in, out) -> {
      if (in[0].isNull() || in[1].isNull()) {
        return literal ? in[0] : Value.NULL;
      }
      String text = in.length > 2 && !in[2].isNull() ? in[2].toText() : "";
      String replacement = literal ? Matcher.quoteReplacement(text) : text;
      return out.setText(
          patterns
              .of(in, 1, 2)
              .match(
                  in[0].bytes,
                  in[0].offset,
                  in[0].length,
                  matcher -> {
                    StringBuilder result = new StringBuilder();
                    while (matcher.find()) {
                      Value.checkLength(
                          result.length()
                              + replacement.chars().filter(c -> c == '$').count()
                                  * (matcher.end() - matcher.start()));
                      matcher.appendReplacement(result, replacement);
                    }
                    return matcher.appendTail(result).toString();
                  }));
    };
  }

  private static ScalarFunction.Body firstMatch() {
    LastResult<GuardedPattern> patterns = new LastResult<>(in -> Regexes.compile(in[0], 0));
    return (in, out) -> {
      Value rest = in.length > 2 ? substring(new Value[] {in[0], in[2]}, out) : in[0];
      return rest.isNull()
          ? rest
          : out.setText(
              patterns
                  .of(in, 1, 2)
                  .match(
                      rest.bytes,
                      rest.offset,
                      rest.length,
                      matcher -> matcher.find() ? matcher.group() : ""));
    };
  }

  private static Value md5(Value[] in, Value out) {
    try {
      return out.setBytes(MessageDigest.getInstance("MD5").digest(in[0].toBytes()));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has MD5.", e);
    }
  }

  private static int byteAt(Value bytes, long position) {
    return bytes.bytes[bytes.offset + (int) Objects.checkIndex(position, bytes.length)];
  }

  private static Value withByte(Value bytes, long position, long octet, Value out) {
    byte[] changed = Arrays.copyOfRange(bytes.bytes, bytes.offset, bytes.offset + bytes.length);
    changed[(int) Objects.checkIndex(position, changed.length)] = (byte) octet;
    return out.setBytes(changed);
  }

  private static Value withBit(Value[] in, Value out) {
    long bit = Objects.checkIndex(in[1].number, (long) Byte.SIZE * in[0].length);
    long place = bit % Byte.SIZE;
    long others = byteAt(in[0], bit / Byte.SIZE) & ~(1L << place);
    return withByte(in[0], bit / Byte.SIZE, others | ((in[2].number & 1) << place), out);
  }

  private static Value encode(Value[] in, Value out) {
    if (!in[1].toText().equalsIgnoreCase("BASE62")) {
      throw new IllegalArgumentException("the format is BASE62");
    }
    StringBuilder digits = new StringBuilder();
    long rest = in[0].number;
    do {
      digits.append(BASE62.charAt(Math.abs((int) (rest % BASE62.length()))));
      rest /= BASE62.length();
    } while (rest != 0);
    return out.setText(digits.append(in[0].number < 0 ? "-" : "").reverse().toString());
  }

  private static Value decode(Value[] in, Value out) {
    return out.setBytes(
        switch (in[1].toText().toUpperCase(Locale.ROOT)) {
          case "HEX" -> HexFormat.of().parseHex(in[0].toText());
          case "BASE64" -> Base64.getDecoder().decode(in[0].toText());
          default ->
              throw SqlError.TYPE_MISMATCH.exception(
                  "DECODE takes the format HEX or BASE64, not %s.", in[1]);
        });
  }
}
