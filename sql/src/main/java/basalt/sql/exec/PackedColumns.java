package basalt.sql.exec;

import basalt.api.Bytes;
import basalt.sql.expr.Columns;
import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.util.Arrays;

/** A row that is read from packed bytes into registers of its own. */
public final class PackedColumns implements Columns {
  private final Value[] values;

  public PackedColumns(int width) {
    values = new Value[width];
    Arrays.setAll(values, column -> new Value());
  }

  public static Packer pack(Columns row, int width, Packer out) {
    for (int column = 0; column < width; column++) {
      out.value(row.get(column));
    }
    return out;
  }

  public PackedColumns read(Unpacker in) {
    for (Value value : values) {
      in.value(value);
    }
    return this;
  }

  /** Lets go of the bytes that it last read. */
  public void clear() {
    for (Value value : values) {
      value.setBytes(Bytes.EMPTY.array()).setNull();
    }
  }

  @Override
  public Value get(int index) {
    return values[index];
  }
}
