package basalt.gateway.thrift;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Row;
import basalt.gateway.rows.Column;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.protocol.TType;

/** A value to send, and its Thrift type. It can be written any number of times. */
record Answer(byte type, Writer writer) {
  /** The result of a method that returns nothing. As a field, it is left out. */
  static final Answer NOTHING = new Answer(TType.VOID, out -> {});

  private static final TStruct UNNAMED = new TStruct("");

  interface Writer {
    void write(TProtocol out) throws TException;
  }

  static Answer of(boolean flag) {
    return new Answer(TType.BOOL, out -> out.writeBool(flag));
  }

  static Answer of(byte number) {
    return new Answer(TType.BYTE, out -> out.writeByte(number));
  }

  static Answer of(int number) {
    return new Answer(TType.I32, out -> out.writeI32(number));
  }

  static Answer of(long number) {
    return new Answer(TType.I64, out -> out.writeI64(number));
  }

  static Answer of(Bytes bytes) {
    return new Answer(TType.STRING, out -> out.writeBinary(ByteBuffer.wrap(bytes.array())));
  }

  static Answer of(String text) {
    return of(Bytes.of(text));
  }

  /** Its fields are numbered from 1. */
  static Answer struct(Answer... fields) {
    return structFrom(1, fields);
  }

  static Answer structFrom(int firstField, Answer... fields) {
    return new Answer(
        TType.STRUCT,
        out -> {
          out.writeStructBegin(UNNAMED);
          for (int i = 0; i < fields.length; i++) {
            if (fields[i].type != TType.VOID) {
              out.writeFieldBegin(new TField("", fields[i].type, (short) (firstField + i)));
              fields[i].writer.write(out);
              out.writeFieldEnd();
            }
          }
          out.writeFieldStop();
          out.writeStructEnd();
        });
  }

  static <T> Answer structs(List<T> values, Function<T, Answer> form) {
    return list(TType.STRUCT, values, form);
  }

  static <T> Answer list(byte itemType, List<T> values, Function<T, Answer> form) {
    return new Answer(
        TType.LIST,
        out -> {
          out.writeListBegin(new TList(itemType, values.size()));
          for (T value : values) {
            form.apply(value).writer.write(out);
          }
          out.writeListEnd();
        });
  }

  static <T> Answer map(
      byte valueType, List<T> entries, Function<T, Bytes> key, Function<T, Answer> value) {
    return new Answer(
        TType.MAP,
        out -> {
          out.writeMapBegin(new TMap(TType.STRING, valueType, entries.size()));
          for (T entry : entries) {
            of(key.apply(entry)).writer.write(out);
            value.apply(entry).writer.write(out);
          }
          out.writeMapEnd();
        });
  }

  static Answer cell(Cell cell) {
    return struct(of(cell.value()), of(cell.timestamp()));
  }

  static Answer rows(List<Row> rows, boolean sortsColumns) {
    return structs(
        rows,
        row ->
            sortsColumns
                ? struct(
                    of(row.key()),
                    NOTHING,
                    structs(row.cells(), cell -> struct(of(Column.nameOf(cell)), cell(cell))))
                : struct(
                    of(row.key()), map(TType.STRUCT, row.cells(), Column::nameOf, Answer::cell)));
  }
}
