package basalt.sql.exec;

import basalt.sql.value.Value;
import java.util.List;
import java.util.Optional;

/** Names the keys that one side of a join had, for the other side to read only those. */
public final class WantedValues {
  /** Past this many, one scan beats looking each up. */
  static final int MAX_VALUES = 20_000;

  /** Returns the values, unless there were too many or the join has not run. */
  public Optional<List<Value>> in(Execution execution) {
    return Optional.ofNullable(execution.wanted.get(this));
  }
}
