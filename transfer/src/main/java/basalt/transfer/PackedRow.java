package basalt.transfer;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Mutation;
import basalt.api.Write;
import basalt.storage.bulk.PackedRows;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** One row as {@link PackedRows}, in the first bytes of an array. */
final class PackedRow {
  /** A call to the server has a size limit, and a row need not. */
  private static final int MAX_PART_BYTES = 1 << 20;

  private final byte[] bytes;
  private final int length;

  PackedRow(byte[] bytes, int length) {
    this.bytes = bytes;
    this.length = length;
  }

  static PackedRow of(List<Cell> cells) {
    Encoder out = new Encoder();
    PackedRows.write(out, cells.get(0).row(), cells);
    return new PackedRow(out.array(), out.size());
  }

  void sendTo(BulkLoad load) {
    Bytes key = key();
    if (length <= MAX_PART_BYTES) {
      load.next(key).putRaw(bytes, 0, length);
    } else {
      cells().forEach(cell -> PackedRows.write(load.next(key), key, List.of(cell)));
    }
  }

  /** The markers come last, so that they hide the row's puts in a family that goes by order too. */
  Write toWrite() {
    Map<Mutation.Kind, List<Cell>> byKind = new EnumMap<>(Mutation.Kind.class);
    for (Cell cell : cells()) {
      byKind
          .computeIfAbsent(
              cell.type() == CellType.PUT ? Mutation.Kind.PUT : Mutation.Kind.DELETE,
              kind -> new ArrayList<>())
          .add(cell);
    }
    return new Write(
        byKind.entrySet().stream()
            .map(part -> Mutation.of(part.getKey(), part.getValue()))
            .toList(),
        List.of());
  }

  int length() {
    return length;
  }

  Bytes key() {
    return new Decoder(bytes).getBytes();
  }

  int cellCount() {
    Decoder in = new Decoder(bytes);
    in.skip(in.getSize());
    return in.getSize();
  }

  List<Cell> cells() {
    return new PackedRows(new Decoder(bytes, 0, length)).toList();
  }
}
