package basalt.storage.layout;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Nonce;
import basalt.api.WriteResult;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.function.BinaryOperator;

/** The results of recent increments and appends, by nonce, as {@link WriteNotes}. */
public final class Nonces {

  /** A copy of each long value would double the cost of appending to it. */
  private static final int MAX_KEPT_BYTES = 64 << 10;

  private Nonces() {}

  public static Bytes qualifier(Nonce nonce) {
    return Bytes.of(nonce.group()).concat(Bytes.of(nonce.id()));
  }

  public static Cell toCell(Bytes row, Nonce nonce, WriteResult result) {
    Encoder out = new Encoder(64);
    out.putList(
        result.cells(),
        cell -> {
          out.putBytes(cell.family());
          out.putBytes(cell.qualifier());
          out.putVarint(cell.timestamp());
          boolean isKept = cell.value().length() <= MAX_KEPT_BYTES;
          out.putBoolean(isKept);
          out.putBytes(isKept ? cell.value() : Bytes.EMPTY);
        });
    return WriteNotes.of(row, qualifier(nonce), Bytes.wrap(out.toArray()));
  }

  /**
   * For a value that was too long to keep, the result has the column's present one, as in HBase.
   */
  public static WriteResult toResult(Cell stored, BinaryOperator<Bytes> presentValue) {
    Decoder in = new Decoder(stored.value().array());
    return new WriteResult(
        true,
        in.getList(
            () -> {
              Bytes family = in.getBytes();
              Bytes qualifier = in.getBytes();
              long timestamp = in.getVarint();
              boolean isKept = in.getBoolean();
              Bytes value = in.getBytes();
              return new Cell(
                  stored.row(),
                  family,
                  qualifier,
                  timestamp,
                  CellType.PUT,
                  isKept ? value : presentValue.apply(family, qualifier));
            }));
  }
}
