package basalt.wire.data;

import basalt.api.Cell;
import basalt.api.CellSink;
import basalt.api.CellType;
import basalt.wire.CellBlockReader;
import basalt.wire.CellBlockWriter;
import basalt.wire.Protos;
import basalt.wire.rpc.Call;
import io.netty.util.concurrent.FastThreadLocal;
import java.util.List;
import org.apache.hadoop.hbase.shaded.protobuf.generated.CellProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.UnknownFieldSet;
import org.jspecify.annotations.Nullable;

/**
 * Builds the results of a reply, whose cells go in its cell block or, if the client has no codec,
 * inside.
 */
final class Results {
  private static final FastThreadLocal<CellBlockWriter> SCRATCH =
      new FastThreadLocal<>() {
        @Override
        protected CellBlockWriter initialValue() {
          return new CellBlockWriter();
        }
      };

  private Results() {}

  /** Returns this thread's cell block, emptied. Reply with it before anything else runs here. */
  static CellBlockWriter scratch() {
    CellBlockWriter cells = SCRATCH.get();
    cells.clear();
    return cells;
  }

  /** Describes the last cells of the reply. If the client has no codec, they are its only ones. */
  static ClientProtos.Result.Builder of(Call call, CellBlockWriter cells, int count) {
    if (call.usesCellBlocks()) {
      return ClientProtos.Result.newBuilder().setAssociatedCellCount(count);
    }
    // Held as bytes: as messages, small cells would take several times what the reply has claimed.
    UnknownFieldSet.Field.Builder field = UnknownFieldSet.Field.newBuilder();
    call.takeCells(cells, cell -> field.addLengthDelimited(encode(cell).toByteString()));
    return ClientProtos.Result.newBuilder()
        .setUnknownFields(
            UnknownFieldSet.newBuilder()
                .addField(ClientProtos.Result.CELL_FIELD_NUMBER, field.build())
                .build());
  }

  static ClientProtos.Result.Builder inline(List<Cell> cells) {
    ClientProtos.Result.Builder result = ClientProtos.Result.newBuilder();
    for (Cell cell : cells) {
      result.addCell(encode(cell));
    }
    return result;
  }

  private static CellProtos.Cell encode(Cell cell) {
    return CellProtos.Cell.newBuilder()
        .setRow(Protos.byteString(cell.row()))
        .setFamily(Protos.byteString(cell.family()))
        .setQualifier(Protos.byteString(cell.qualifier()))
        .setTimestamp(cell.timestamp())
        .setCellType(CellProtos.CellType.forNumber(cell.type().code()))
        .setValue(Protos.byteString(cell.value()))
        .build();
  }

  /**
   * Runs a get into the reply. Returns null, and leaves the reply as it was, if it would have had
   * to block.
   */
  static DataPlane.@Nullable Found read(
      DataPlane plane, GetRequest request, Call call, CellBlockWriter cells, boolean mayBlock) {
    int from = call.cellBytes(cells);
    CellSink sink = mayBlock ? spilling(call, cells) : cells;
    DataPlane.Found found = null;
    try {
      found =
          plane.get(
              request.region(), request.get(), request.existenceOnly() ? null : sink, mayBlock);
    } finally {
      if (found == null) {
        call.dropCells(cells, from);
      }
    }
    return found;
  }

  /** Describes the get that was last read into the reply. */
  static ClientProtos.Result describe(
      DataPlane.Found found, GetRequest request, Call call, CellBlockWriter cells) {
    ClientProtos.Result.Builder result =
        request.existenceOnly()
            ? ClientProtos.Result.newBuilder().setExists(found.cells() > 0)
            : of(call, cells, found.cells());
    if (request.wantsMetrics()) {
      result.setMetrics(
          ClientProtos.QueryMetrics.newBuilder().setBlockBytesScanned(found.blockBytes()));
    }
    return result.build();
  }

  private static CellSink spilling(Call call, CellBlockWriter cells) {
    return cell -> {
      cells.add(cell);
      call.spill(cells);
    };
  }

  /** Reads a result's cells from wherever the server put them. */
  static List<Cell> decode(ClientProtos.Result result, CellBlockReader block) {
    if (result.getCellCount() == 0) {
      return block.take(result.getAssociatedCellCount()).toList();
    }
    return result.getCellList().stream()
        .map(
            cell ->
                new Cell(
                    Protos.bytes(cell.getRow()),
                    Protos.bytes(cell.getFamily()),
                    Protos.bytes(cell.getQualifier()),
                    cell.getTimestamp(),
                    CellType.ofCode(cell.getCellType().getNumber()),
                    Protos.bytes(cell.getValue())))
        .toList();
  }
}
