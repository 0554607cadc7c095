package basalt.api;

/** A value or one of four delete markers. At one timestamp, later constants sort first. */
public enum CellType {
  PUT(4),
  /** Hides the column's version that has exactly this timestamp. */
  DELETE_VERSION(8),
  /** Hides the versions with exactly this timestamp in all columns of the family. */
  DELETE_FAMILY_VERSION(10),
  /** Hides the column's versions up to this timestamp. */
  DELETE_COLUMN(12),
  /** Hides the versions up to this timestamp in all columns of the family. */
  DELETE_FAMILY(14);

  private final int code;

  CellType(int code) {
    this.code = code;
  }

  public static CellType ofCode(int code) {
    return switch (code) {
      case 4 -> PUT;
      case 8 -> DELETE_VERSION;
      case 10 -> DELETE_FAMILY_VERSION;
      case 12 -> DELETE_COLUMN;
      case 14 -> DELETE_FAMILY;
      default -> throw ErrorCode.INVALID_ARGUMENT.exception("%d is not a cell type.", code);
    };
  }

  /** Returns the number that stands for this type on the wire and on disk. It is below 16. */
  public int code() {
    return code;
  }

  public boolean isFamilyMarker() {
    return this == DELETE_FAMILY || this == DELETE_FAMILY_VERSION;
  }
}
