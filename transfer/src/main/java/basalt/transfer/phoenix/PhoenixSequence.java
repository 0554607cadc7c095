package basalt.transfer.phoenix;

import basalt.sql.sequence.Sequence;
import basalt.sql.sequence.SequenceName;
import basalt.sql.value.DataType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A row of Phoenix's SYSTEM.SEQUENCE.
 *
 * @param next the first value that no client of Phoenix has taken, unless it {@code isSpent}
 */
record PhoenixSequence(
    PhoenixName name,
    long start,
    long next,
    long increment,
    long min,
    long max,
    long cache,
    boolean cycles,
    boolean isSpent) {
  static PhoenixSequence of(SystemRow row) {
    long next = required(row, "CURRENT_VALUE");
    long min = row.number("MIN_VALUE", DataType.BIGINT).orElse(Long.MIN_VALUE);
    long max = row.number("MAX_VALUE", DataType.BIGINT).orElse(Long.MAX_VALUE);
    return new PhoenixSequence(
        PhoenixName.of(row),
        required(row, "START_WITH"),
        next,
        required(row, "INCREMENT_BY"),
        min,
        max,
        required(row, "CACHE_SIZE"),
        row.flag("CYCLE_FLAG"),
        row.flag("LIMIT_REACHED_FLAG") || next < min || next > max);
  }

  private static long required(SystemRow row, String column) {
    return row.number(column, DataType.BIGINT).orElseThrow(() -> row.malformed(column));
  }

  /** Whether Phoenix made it for itself, to number the indexes that share a table. */
  boolean numbersIndexes() {
    return (start == Short.MIN_VALUE || start == Long.MIN_VALUE)
        && (name.name().endsWith("_ID_") || name.dotted().contains("_SEQ_"));
  }

  SequenceName inBasalt() {
    return new SequenceName(name.inBasalt(), name.tenant());
  }

  boolean countsLike(Sequence other) {
    return other.increment() == increment
        && other.min() == min
        && other.max() == max
        && other.cycles() == cycles;
  }

  /** Returns what makes Basalt's sequence go on from this one. It never moves one back. */
  List<String> statements(Optional<Sequence> existing) {
    long first = increment > 0 ? min : max;
    long last = increment > 0 ? max : min;
    long resume = !isSpent ? next : cycles ? first : last;
    List<String> statements = new ArrayList<>();
    if (existing.isEmpty()) {
      statements.add(
          "CREATE SEQUENCE %s START WITH %s INCREMENT BY %s MINVALUE %s MAXVALUE %s%s CACHE %s"
              .formatted(name.sql(), resume, increment, min, max, cycles ? " CYCLE" : "", cache));
    } else if (cycles) {
      return statements;
    } else if (BigInteger.valueOf(resume).compareTo(existing.get().next())
        == Long.signum(increment)) {
      statements.add("ALTER SEQUENCE %s RESTART WITH %s".formatted(name.sql(), resume));
    } else {
      // Any change voids the values that nodes have cached, which Phoenix may have given since.
      statements.add("ALTER SEQUENCE %s CACHE %s".formatted(name.sql(), existing.get().cache()));
    }
    if (isSpent && !cycles && existing.map(Sequence::hasNext).orElse(true)) {
      // No sequence can be created past its end, so its last value is taken here.
      statements.add("SELECT NEXT VALUE FOR " + name.sql());
    }
    return statements;
  }
}
