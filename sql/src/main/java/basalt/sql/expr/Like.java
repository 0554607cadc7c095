package basalt.sql.expr;

import basalt.api.Bytes;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlError;
import basalt.sql.value.Texts;
import basalt.sql.value.Value;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;

/** LIKE, whose operands are the text, the pattern and the escape character. */
public enum Like implements Operation {
  LIKE,
  ILIKE;

  private static final int ANY_CHARACTER = -1;
  private static final int ANY_STRING = -2;

  /** Returns the bytes with which every match begins. */
  public static Bytes prefix(Value pattern, Value escape) {
    Packer prefix = new Packer();
    Arrays.stream(parse(pattern, escape)).takeWhile(step -> step >= 0).forEach(prefix::octet);
    return prefix.toBytes();
  }

  @Override
  public Evaluator compile(Expr.Call call, Evaluator[] operands) {
    LastResult<int[]> steps = new LastResult<>(values -> parse(fold(values[0]), values[1]));
    Value[] written = new Value[2];
    return row -> {
      Value text = operands[0].evaluate(row);
      written[0] = operands[1].evaluate(row);
      written[1] = operands[2].evaluate(row);
      return text.isNull() || written[0].isNull()
          ? Value.NULL
          : Value.of(matches(fold(text), steps.of(written, 0)));
    };
  }

  private Value fold(Value text) {
    return this == LIKE ? text : Value.of(text.toText().toLowerCase(Locale.ROOT));
  }

  /** Returns a step for each byte to match or wildcard. An escape before neither is itself. */
  private static int[] parse(Value pattern, Value escape) {
    if (!escape.isNull() && escape.length != 1) {
      throw SqlError.BAD_VALUE.exception("ESCAPE takes one ASCII character, not %s.", escape);
    }
    byte[] bytes = pattern.toBytes();
    IntStream.Builder steps = IntStream.builder();
    int at = 0;
    while (at < bytes.length) {
      byte next = bytes[at++];
      if (!escape.isNull()
          && next == escape.bytes[escape.offset]
          && at < bytes.length
          && (bytes[at] == '%' || bytes[at] == '_' || bytes[at] == next)) {
        steps.add(bytes[at++] & 0xFF);
      } else {
        steps.add(next == '%' ? ANY_STRING : next == '_' ? ANY_CHARACTER : next & 0xFF);
      }
    }
    return steps.build().toArray();
  }

  /** Only the last % ever needs to give way, so this never takes exponential time. */
  private static boolean matches(Value text, int[] steps) {
    int end = text.offset + text.length;
    int at = text.offset;
    int step = 0;
    int retryStep = -1;
    int retryAt = 0;
    long retried = 0;
    while (at < end) {
      int wanted = step < steps.length ? steps[step] : Integer.MAX_VALUE;
      if (wanted == ANY_STRING) {
        retryStep = ++step;
        retryAt = at;
        if (step == steps.length) {
          return true;
        }
      } else if (wanted == ANY_CHARACTER || wanted == (text.bytes[at] & 0xFF)) {
        at = wanted == ANY_CHARACTER ? Texts.advance(text, at, 1) : at + 1;
        step++;
      } else if (retryStep < 0) {
        return false;
      } else {
        retried += at - retryAt;
        Regexes.checkSteps(retried);
        retryAt = nextStart(text, retryAt, steps[retryStep]);
        at = retryAt;
        step = retryStep;
      }
    }
    while (step < steps.length && steps[step] == ANY_STRING) {
      step++;
    }
    return step == steps.length;
  }

  /** Returns the next place at which a step can match. */
  private static int nextStart(Value text, int from, int step) {
    if (step < 0) {
      return Texts.advance(text, from, 1);
    }
    int end = text.offset + text.length;
    int at = from + 1;
    while (at < end && text.bytes[at] != (byte) step) {
      at++;
    }
    return at;
  }

  @Override
  public String print(Expr.Call call) {
    return call.operand(0) + " " + name() + " " + call.operand(1);
  }
}
