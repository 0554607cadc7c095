package basalt.sql.protocol;

/** What became of a call whose reply was lost. New ones go last. */
public enum Recalled {
  UNKNOWN,
  /** It has committed nothing, and never will. */
  NOT_COMMITTED,
  /** Its reply follows. */
  ANSWERED
}
