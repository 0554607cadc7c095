package basalt.storage.cell;

import basalt.api.Bytes;
import basalt.api.CellView;
import java.util.function.ToLongFunction;

/** Shows of another cursor only the cells that had been written at an earlier sequence number. */
public final class AsOfCursor extends CellCursor {
  private final CellCursor source;
  private final ToLongFunction<CellView> readPoints;
  private final Runnable onLaterCell;
  private long readPoint;

  /**
   * Wraps a cursor that has not moved yet.
   *
   * @param readPoints gives that of each row
   * @param onLaterCell told of each cell that is passed over. It may throw.
   */
  public AsOfCursor(CellCursor source, ToLongFunction<CellView> readPoints, Runnable onLaterCell) {
    this.source = source;
    this.readPoints = readPoints;
    this.onLaterCell = onLaterCell;
  }

  public AsOfCursor(CellCursor source, ToLongFunction<CellView> readPoints) {
    this(source, readPoints, () -> {});
  }

  @Override
  public boolean seekRow(Bytes key) {
    return source.seekRow(key) && takeRow();
  }

  @Override
  public boolean seekRowBefore(Bytes key) {
    return source.seekRowBefore(key) && takeRow();
  }

  @Override
  public boolean nextRow() {
    return source.nextRow() && takeRow();
  }

  @Override
  public boolean previousRow() {
    return source.previousRow() && takeRow();
  }

  @Override
  public boolean firstColumn() {
    return source.firstColumn() && takeColumn();
  }

  @Override
  public boolean nextColumn() {
    return source.nextColumn() && takeColumn();
  }

  @Override
  public boolean seekColumn(Bytes target) {
    return source.seekColumn(target) && takeColumn();
  }

  @Override
  public boolean nextVersion() {
    return source.nextVersion() && takeVersion();
  }

  @Override
  public boolean seekVersion(long target) {
    return source.seekVersion(target) && takeVersion();
  }

  @Override
  public void loadValue() {
    source.loadValue();
    setValue(source.value, source.valueOffset, source.valueLength);
    lacksValue = false;
  }

  private boolean takeRow() {
    setRow(source.row, source.rowOffset, source.rowLength);
    readPoint = readPoints.applyAsLong(this);
    return true;
  }

  private boolean takeColumn() {
    while (!takeVersion()) {
      if (!source.nextColumn()) {
        return false;
      }
    }
    return true;
  }

  private boolean takeVersion() {
    while (source.sequence > readPoint) {
      onLaterCell.run();
      if (!source.nextVersion()) {
        return false;
      }
    }
    source.family = family;
    copyFrom(source);
    sequence = source.sequence;
    stamped = source.stamped;
    lacksValue = source.lacksValue;
    return true;
  }
}
