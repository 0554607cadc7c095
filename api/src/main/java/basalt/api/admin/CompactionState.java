package basalt.api.admin;

/** Which compactions are waiting or running. */
public enum CompactionState {
  NONE,
  MINOR,
  MAJOR,
  MAJOR_AND_MINOR;

  /** Returns the state of two regions taken together. */
  public CompactionState and(CompactionState other) {
    if (this == NONE || this == other) {
      return other;
    }
    return other == NONE ? this : MAJOR_AND_MINOR;
  }
}
