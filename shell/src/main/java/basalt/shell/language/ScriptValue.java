package basalt.shell.language;

import basalt.api.Bytes;
import basalt.api.TableName;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;

/** What an expression gives. */
public sealed interface ScriptValue {

  static ScriptValue of(String text) {
    return new Text(Bytes.of(text));
  }

  static ScriptValue of(long number) {
    return new Whole(number);
  }

  static ScriptValue of(boolean truth) {
    return new Truth(truth);
  }

  static ScriptValue ofTexts(List<String> texts) {
    return new Array(texts.stream().map(ScriptValue::of).toList());
  }

  /** Ruby's {@code to_s}. */
  default Bytes toBytes() {
    return Bytes.of(inspect());
  }

  /** Returns the value as a script would write it. */
  String inspect();

  /** No value. */
  enum Nil implements ScriptValue {
    NIL;

    @Override
    public Bytes toBytes() {
      return Bytes.EMPTY;
    }

    @Override
    public String inspect() {
      return "nil";
    }
  }

  /** True or false. */
  record Truth(boolean value) implements ScriptValue {
    @Override
    public String inspect() {
      return Boolean.toString(value);
    }
  }

  /** An integer. */
  record Whole(long value) implements ScriptValue {
    @Override
    public String inspect() {
      return Long.toString(value);
    }
  }

  /** A number with a fraction. */
  record Real(double value) implements ScriptValue {
    @Override
    public String inspect() {
      String plain = BigDecimal.valueOf(value).toPlainString();
      return plain.contains(".") ? plain : plain + ".0";
    }
  }

  /** A string, which like Ruby's may hold any bytes. */
  record Text(Bytes value) implements ScriptValue {
    @Override
    public Bytes toBytes() {
      return value;
    }

    @Override
    public String inspect() {
      return '"' + value.toString().replace("\\x5C", "\\\\").replace("\"", "\\\"") + '"';
    }
  }

  /** A list. */
  record Array(List<ScriptValue> items) implements ScriptValue {
    @Override
    public String inspect() {
      return items.stream().map(ScriptValue::inspect).collect(Collectors.joining(", ", "[", "]"));
    }
  }

  /** Keys and values, in the order written. */
  record Hash(List<Entry> entries) implements ScriptValue {
    @Override
    public String inspect() {
      return entries.stream()
          .map(entry -> new Text(entry.key()).inspect() + "=>" + entry.value().value().inspect())
          .collect(Collectors.joining(", ", "{", "}"));
    }
  }

  /** One pair of a hash, and where its key was written. */
  record Entry(Bytes key, Position position, Argument value) {}

  /** The integers or strings between two ends. */
  record Range(ScriptValue first, ScriptValue last, boolean includesLast) implements ScriptValue {
    @Override
    public String inspect() {
      return first.inspect() + (includesLast ? ".." : "...") + last.inspect();
    }
  }

  /** A table, on which commands can be called without naming it again. */
  record TableReference(TableName name) implements ScriptValue {
    @Override
    public String inspect() {
      return "Hbase::Table - " + name;
    }
  }
}
