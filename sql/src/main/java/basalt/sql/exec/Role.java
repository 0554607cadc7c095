package basalt.sql.exec;

/** Which rows of one of its inputs a join gives. */
public enum Role {
  /** Each with each of its matches. */
  PAIRED,
  /** Likewise, and each that has no match beside NULLs. */
  KEPT,
  /** Each that has a match, once. */
  MATCHED,
  /** Each that has no match. */
  UNMATCHED,
  /** None, nor its columns: it is there to be matched. */
  UNSEEN;

  public boolean givesUnmatched() {
    return this == KEPT || this == UNMATCHED;
  }

  /** Whether it asks only if a row has any match. */
  public boolean isTested() {
    return this == MATCHED || this == UNMATCHED;
  }

  /** Whether any row can come out with no row of the other input. */
  boolean mayGiveAlone() {
    return this == KEPT || isTested();
  }

  /** Whether a row comes out by itself, once all its matches have been found. */
  boolean givesAlone(boolean hasMatch) {
    return hasMatch ? this == MATCHED : givesUnmatched();
  }
}
