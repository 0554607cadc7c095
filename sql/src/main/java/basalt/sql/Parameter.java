package basalt.sql;

import basalt.sql.expr.Expr;
import basalt.sql.value.DataType;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;

/** The value of a {@code ?}. */
public record Parameter(DataType type, Value value) {
  public static final Parameter NULL = new Parameter(DataType.NULL, Value.NULL);

  public Parameter {
    type = value.isNull() ? DataType.NULL : type;
  }

  public static Parameter of(String text) {
    return new Parameter(DataType.VARCHAR, Value.of(text));
  }

  Expr.Constant asConstant() {
    return new Expr.Constant(value, SqlType.of(type));
  }

  public void pack(Packer out) {
    out.choice(type).value(value);
  }

  public static Parameter unpack(Unpacker in) {
    Parameter parameter = new Parameter(in.choice(DataType.class), in.value());
    Value.Kind kind = parameter.value.kind;
    boolean fits =
        switch (parameter.type.family()) {
          case NULL -> kind == Value.Kind.NULL;
          case BOOLEAN -> kind == Value.Kind.BOOLEAN;
          case INTEGER -> kind == Value.Kind.EXACT && parameter.value.scale == 0;
          case DECIMAL -> kind == Value.Kind.EXACT || kind == Value.Kind.BIG;
          case REAL -> kind == Value.Kind.REAL;
          case TEXT, BINARY -> kind == Value.Kind.BYTES;
          case MOMENT -> kind == Value.Kind.MOMENT;
          case ARRAY ->
              kind == Value.Kind.BYTES
                  && StoredValues.decode(
                          parameter.value.bytes,
                          parameter.value.offset,
                          parameter.value.length,
                          SqlType.of(parameter.type),
                          new Value())
                      != null;
        };
    if (!fits) {
      throw Unpacker.malformed();
    }
    return parameter;
  }
}
