package basalt.sql.exec;

import basalt.sql.spill.Records;
import basalt.sql.spill.Workspace;
import basalt.sql.value.KeyIndex;
import basalt.sql.value.Packer;
import basalt.sql.value.SortKeys;
import basalt.sql.value.SqlError;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.util.List;

/**
 * WITH RECURSIVE: the first rows, and then those that the step makes of the latest, until it makes
 * none. Rows come out as they are made, so a LIMIT ends it.
 *
 * @param isDistinct whether a row that has come before is left out
 */
public record RecursivePlan(Plan first, Plan step, Latest latest, boolean isDistinct)
    implements Plan {
  /** A step that never runs out of rows would otherwise go on for ever. */
  private static final int MAX_STEPS = 1_000_000;

  /** The rows that the last round made, as the step reads them. */
  public static final class Latest implements Plan {
    private final String name;
    private final int width;

    public Latest(String name, int width) {
      this.name = name;
      this.width = width;
    }

    @Override
    public int width() {
      return width;
    }

    @Override
    public Rows open(Execution execution) {
      Records records =
          execution.state(this, Records.class, () -> new Records(execution.workspace()));
      PackedColumns row = new PackedColumns(width);
      Unpacker reader = new Unpacker();
      return new Rows() {
        private int position;

        @Override
        public boolean next() {
          if (position == records.size()) {
            return false;
          }
          row.read(records.get(position++, reader));
          return true;
        }

        @Override
        public Value get(int index) {
          return row.get(index);
        }

        @Override
        public void close() {}
      };
    }

    @Override
    public void explain(Explanation explanation) {
      explanation.add("THE LATEST ROWS OF " + name, List.of());
    }
  }

  @Override
  public int width() {
    return first.width();
  }

  @Override
  public Rows open(Execution execution) {
    return new Rounds(execution);
  }

  @Override
  public void explain(Explanation explanation) {
    explanation.add("RECURSIVE UNION" + (isDistinct ? "" : " ALL"), List.of(), first, step);
  }

  private final class Rounds implements Rows {
    private final Execution execution;
    private final Workspace.Claim claim;
    private final KeyIndex seen = new KeyIndex();
    private final Packer packed = new Packer();
    private final Unpacker reader = new Unpacker();
    private final PackedColumns row = new PackedColumns(width());
    private Rows input;
    private Records read;
    private Records made;
    private int steps;

    Rounds(Execution execution) {
      this.execution = execution;
      claim = execution.workspace().claim();
      read = new Records(execution.workspace());
      made = new Records(execution.workspace());
      input = execution.rows(first);
    }

    @Override
    public boolean next() {
      while (true) {
        execution.tick();
        if (!input.next()) {
          if (made.size() == 0) {
            return false;
          }
          startRound();
        } else if (!isDistinct || isNew()) {
          made.add(PackedColumns.pack(input, width(), packed.clear()));
          row.read(made.get(made.size() - 1, reader));
          return true;
        }
      }
    }

    private void startRound() {
      if (++steps > MAX_STEPS) {
        throw SqlError.LIMIT.exception(
            "WITH RECURSIVE %s has not ended after %d steps.", latest.name, MAX_STEPS);
      }
      input.close();
      read.close();
      read = made;
      made = new Records(execution.workspace());
      execution.forget(latest);
      execution.state(latest, Records.class, () -> read);
      input = execution.rows(step);
    }

    private boolean isNew() {
      packed.clear();
      for (int column = 0; column < width(); column++) {
        SortKeys.append(input.get(column), packed);
      }
      int known = seen.size();
      boolean isNew = seen.add(packed) == known;
      if (!claim.holds(seen.memoryBytes())) {
        throw SqlError.LIMIT.exception(
            "The rows of WITH RECURSIVE %s do not fit in memory, as UNION needs. UNION ALL does"
                + " not.",
            latest.name);
      }
      return isNew;
    }

    @Override
    public Value get(int index) {
      return row.get(index);
    }

    @Override
    public void close() {
      input.close();
      read.close();
      made.close();
      claim.release();
    }
  }
}
