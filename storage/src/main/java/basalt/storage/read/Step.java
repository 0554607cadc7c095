package basalt.storage.read;

/** What a reader found next. */
public enum Step {
  CELL,
  /** The row has no more cells. */
  ROW_END,
  /** Much was read with nothing to show: a chance to look at the time. Ask again to go on. */
  PAUSE,
  END
}
