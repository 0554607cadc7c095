package basalt.sql;

/** What a statement gives. */
public sealed interface Outcome permits Outcome.Count, Cursor {
  /** Which kind a caller can take. A statement of the other is refused before it runs. */
  enum Expected {
    EITHER,
    ROWS,
    COUNT
  }

  /** How many rows it changed, which is 0 if it is not about rows, as a definition is not. */
  record Count(long rows, boolean isAboutRows) implements Outcome {}
}
