package basalt.storage.layout;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Nonce;
import basalt.api.WriteResult;
import basalt.api.schema.FamilySchema;
import basalt.storage.cell.Family;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.time.Duration;
import java.util.function.BinaryOperator;

/**
 * The results of recent increments and appends, by nonce. They are cells of a hidden family in the
 * same row, written in the same record. So they survive whatever the row survives, restarts and
 * splits included, and cost disk rather than memory.
 */
public final class Nonces {
  public static final Family FAMILY =
      Family.of(
          0,
          FamilySchema.of("")
              .with("TTL", Long.toString(Duration.ofMinutes(30).toSeconds()))
              .with("BLOOMFILTER", "ROWCOL")
              .with("BLOCKSIZE", "4096"));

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
    return new Cell(
        row, FAMILY.name(), qualifier(nonce), Cell.LATEST, CellType.PUT, Bytes.wrap(out.toArray()));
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
