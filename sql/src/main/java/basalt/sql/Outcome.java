package basalt.sql;

/** What a statement gives. */
public sealed interface Outcome permits Outcome.Count, Cursor {
  /** Which kind a caller can take. A statement of the other is refused before it runs. */
  enum Expected {
    EITHER,
    ROWS,
    COUNT
  }

  /** How many rows it changed, which for any but UPSERT and DELETE is 0. */
  record Count(long rows) implements Outcome {}
}
