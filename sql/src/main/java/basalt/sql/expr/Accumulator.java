package basalt.sql.expr;

import basalt.sql.value.DataType;
import basalt.sql.value.Decimals;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;

/**
 * The aggregates from which all others are made. Each keeps one value, and partial results combine
 * by another of them.
 */
public enum Accumulator {
  COUNT,
  /** Adds up counts. */
  TOTAL,
  /** Exact numbers add as DECIMAL, so that the order of rows cannot make a sum overflow. */
  SUM,
  MIN,
  MAX,
  /** Merges {@link Shortlists}. */
  SHORTLIST;

  public Accumulator combiner() {
    return this == COUNT ? TOTAL : this;
  }

  public SqlType resultType(SqlType input) {
    return switch (this) {
      case COUNT, TOTAL -> SqlType.BIGINT;
      case SUM -> input.family() == DataType.Family.REAL ? SqlType.DOUBLE : SqlType.DECIMAL;
      case MIN, MAX, SHORTLIST -> input;
    };
  }

  /** Sets the state to the result for no rows. */
  public Value reset(Value state) {
    return this == COUNT || this == TOTAL ? state.setLong(0) : state.setNull();
  }

  public void add(Value state, Value input) {
    if (input.isNull()) {
      return;
    }
    if (this == COUNT || this == TOTAL) {
      state.number += this == COUNT ? 1 : input.number;
    } else if (state.isNull()) {
      state.keep(input);
    } else if (this == SHORTLIST) {
      Shortlists.merge(state, input);
    } else if (this != SUM) {
      if (this == MIN ? input.compareTo(state) < 0 : input.compareTo(state) > 0) {
        state.keep(input);
      }
    } else if (input.kind == Value.Kind.REAL) {
      double sum = state.real + input.real;
      if (Double.isInfinite(sum) && Double.isFinite(state.real) && Double.isFinite(input.real)) {
        throw SqlError.OUT_OF_RANGE.exception("A sum does not fit in DOUBLE.");
      }
      state.real = sum;
    } else {
      Decimals.add(state, input, state);
    }
  }
}
