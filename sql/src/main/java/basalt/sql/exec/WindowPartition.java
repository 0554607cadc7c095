package basalt.sql.exec;

import basalt.api.Bytes;
import basalt.sql.expr.Columns;
import basalt.sql.expr.Ordering;
import basalt.sql.spill.Records;
import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import java.util.List;
import java.util.function.BiConsumer;

/** The sorted rows of one partition of a window, and the place of the current row among them. */
final class WindowPartition {
  private final int width;
  private final Execution execution;
  private final BiConsumer<Columns, Packer> orderKey;
  private final PackedColumns row;
  private final Packer key = new Packer();
  private final Packer record = new Packer();
  private final Unpacker reader = new Unpacker();

  /** Each is the length of the row's sort key, that key, and the row. */
  private Records rows;

  int position = -1;

  /** The rows that sort as the current one does. */
  int peersStart;

  int peersEnd;
  int peerGroups;

  WindowPartition(int width, List<Ordering> order, Execution execution) {
    this.width = width;
    this.execution = execution;
    this.orderKey = Ordering.compile(order, execution);
    this.row = new PackedColumns(width);
    this.rows = new Records(execution.workspace());
  }

  void clear() {
    rows.close();
    rows = new Records(execution.workspace());
    position = -1;
    peersEnd = 0;
    peerGroups = 0;
  }

  void add(Columns input) {
    orderKey.accept(input, key.clear());
    rows.add(
        PackedColumns.pack(
            input, width, record.clear().count(key.size()).raw(key.array(), 0, key.size())));
  }

  boolean next() {
    if (position + 1 >= size()) {
      return false;
    }
    read(++position, row);
    if (position == peersEnd) {
      int length = rows.get(position, reader).count();
      key.clear().raw(reader.array(), reader.position(), length);
      peersStart = position;
      peersEnd = firstFrom(position + 1, key, true);
      peerGroups++;
    }
    return true;
  }

  int size() {
    return rows.size();
  }

  Columns row() {
    return row;
  }

  PackedColumns newRegisters() {
    return new PackedColumns(width);
  }

  Columns read(int index, PackedColumns into) {
    execution.tick();
    reader.skip(rows.get(index, reader).count());
    return into.read(reader);
  }

  /** Returns the first row from a position on that sorts at the key, or with {@code past} after. */
  int firstFrom(int start, Packer sought, boolean past) {
    int index = start;
    for (; index < size(); index++) {
      int length = rows.get(index, reader).count();
      if (Bytes.compare(reader.array(), reader.position(), length, sought.array(), 0, sought.size())
          >= (past ? 1 : 0)) {
        break;
      }
    }
    return index;
  }
}
