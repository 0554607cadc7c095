package basalt.transfer;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Write;
import basalt.storage.bulk.PackedRows;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.List;

/** One row as {@link PackedRows}, in a part of an array. */
final class PackedRow {
  /** A call to the server has a size limit, and a row need not. */
  private static final int MAX_PART_BYTES = 1 << 20;

  private final byte[] bytes;
  private final int start;
  private final int end;

  PackedRow(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
  }

  static PackedRow of(List<Cell> cells) {
    Encoder out = new Encoder();
    PackedRows.write(out, cells.get(0).row(), cells);
    return new PackedRow(out.array(), 0, out.size());
  }

  void sendTo(BulkLoad load) {
    Bytes key = key();
    if (length() <= MAX_PART_BYTES) {
      load.next(key).putRaw(bytes, start, length());
    } else {
      cells().forEach(cell -> PackedRows.write(load.next(key), key, List.of(cell)));
    }
  }

  Write toWrite() {
    return new Write(DeletedCells.replay(cells()), List.of());
  }

  int length() {
    return end - start;
  }

  Bytes key() {
    return new Decoder(bytes, start, end).getBytes();
  }

  int cellCount() {
    Decoder in = new Decoder(bytes, start, end);
    in.skip(in.getSize());
    return in.getSize();
  }

  List<Cell> cells() {
    return new PackedRows(new Decoder(bytes, start, end)).toList();
  }
}
