package basalt.sql.exec;

import basalt.sql.expr.Accumulator;
import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Membership;
import basalt.sql.spill.KeyedRecords;
import basalt.sql.spill.Records;
import basalt.sql.spill.Workspace;
import basalt.sql.value.KeyIndex;
import basalt.sql.value.Packer;
import basalt.sql.value.SortKeys;
import basalt.sql.value.SqlError;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Runs one subquery as seldom as it can during one statement. */
final class SubqueryRuns {
  private static final int VALUE_BYTES = 80;

  private final Subquery subquery;
  private final Plan plan;
  private final List<Expr.Slot> slots;
  private final Execution execution;
  private final Workspace.Claim claim;
  private final Packer key = new Packer();

  /** For each distinct value of the slots: the result, or for ANY a summary of the rows. */
  private final List<Value[]> results = new ArrayList<>();

  private final KeyIndex known = new KeyIndex();
  private long resultBytes;
  private @Nullable KeyedRecords members;
  private final Records membersWithNull;

  SubqueryRuns(Subquery subquery, Execution execution) {
    this.subquery = subquery;
    this.plan = subquery.query().plan();
    this.slots = subquery.query().slots();
    this.execution = execution;
    this.claim = execution.workspace().claim();
    this.membersWithNull = new Records(execution.workspace());
  }

  Value answer(Value[] operands) {
    Value[] compared = Arrays.copyOfRange(operands, slots.size(), operands.length);
    if (subquery.kind() == Subquery.Kind.IN && slots.isEmpty()) {
      return isMember(compared);
    }
    key.clear();
    for (int i = 0;
        i < (subquery.kind() == Subquery.Kind.IN ? operands.length : slots.size());
        i++) {
      SortKeys.append(operands[i], key);
    }
    int number = known.find(key);
    Value[] result = number >= 0 ? results.get(number) : run(operands, compared);
    if (number < 0 && claim.holds(resultBytes + known.memoryBytes())) {
      known.add(key);
      results.add(result);
      resultBytes += Arrays.stream(result).mapToLong(value -> VALUE_BYTES + value.length).sum();
    }
    return subquery.kind() == Subquery.Kind.ANY ? holdsForAny(compared[0], result) : result[0];
  }

  private Value[] run(Value[] operands, Value[] compared) {
    for (int i = 0; i < slots.size(); i++) {
      execution.setSlot(slots.get(i).index(), operands[i].copy());
    }
    try (Rows rows = execution.rows(plan)) {
      return switch (subquery.kind()) {
        case EXISTS -> new Value[] {Value.of(rows.next())};
        case SCALAR -> new Value[] {only(rows)};
        case IN -> new Value[] {search(compared, rows)};
        case ANY -> summarize(rows);
      };
    }
  }

  private static Value only(Rows rows) {
    if (!rows.next()) {
      return Value.NULL;
    }
    Value value = rows.get(0).copy();
    if (rows.next()) {
      throw SqlError.TOO_MANY_ROWS.exception(
          "A subquery that is used as a value gave more than one row.");
    }
    return value;
  }

  private Value search(Value[] sought, Rows rows) {
    Value result = Value.FALSE;
    while (!result.isTrue() && rows.next()) {
      execution.tick();
      Value match = Membership.matches(sought, rows);
      result = match.isFalse() ? result : match;
    }
    return result;
  }

  /** Returns the least and the greatest value, and whether there is a NULL. */
  private Value[] summarize(Rows rows) {
    Value[] summary = {new Value(), new Value(), Value.FALSE};
    while (rows.next()) {
      execution.tick();
      Accumulator.MIN.add(summary[0], rows.get(0));
      Accumulator.MAX.add(summary[1], rows.get(0));
      summary[2] = rows.get(0).isNull() ? Value.TRUE : summary[2];
    }
    return summary;
  }

  private Value holdsForAny(Value value, Value[] summary) {
    boolean hasValues = !summary[0].isNull();
    if (hasValues
        && !value.isNull()
        && (subquery.comparing().holds(value.compareTo(summary[0]))
            || subquery.comparing().holds(value.compareTo(summary[1])))) {
      return Value.TRUE;
    }
    return summary[2].isTrue() || (hasValues && value.isNull()) ? Value.NULL : Value.FALSE;
  }

  private Value isMember(Value[] sought) {
    if (members == null) {
      members = collectMembers(sought.length);
    }
    key.clear();
    Arrays.stream(sought).forEach(value -> SortKeys.append(value, key));
    if (members.find(key) >= 0) {
      return Value.TRUE;
    }
    Unpacker reader = new Unpacker();
    boolean mayMatch =
        mayMatch(sought, membersWithNull.size(), i -> membersWithNull.get(i, reader))
            || (Arrays.stream(sought).anyMatch(Value::isNull)
                && mayMatch(sought, members.size(), members::payload));
    return mayMatch ? Value.NULL : Value.FALSE;
  }

  private KeyedRecords collectMembers(int width) {
    KeyedRecords whole = new KeyedRecords(execution.workspace());
    Evaluator[] columns = new Evaluator[width];
    Arrays.setAll(columns, column -> row -> row.get(column));
    Packer payload = new Packer();
    try (Rows rows = execution.rows(plan)) {
      while (rows.next()) {
        execution.tick();
        PackedColumns.pack(rows, width, payload.clear());
        if (Evaluator.appendKey(columns, rows, key.clear())) {
          whole.add(key, payload);
        } else {
          membersWithNull.add(payload);
        }
      }
    }
    whole.seal();
    return whole;
  }

  private boolean mayMatch(Value[] sought, int count, IntFunction<Unpacker> rows) {
    PackedColumns row = new PackedColumns(sought.length);
    for (int i = 0; i < count; i++) {
      execution.tick();
      if (Membership.matches(sought, row.read(rows.apply(i))).isNull()) {
        return true;
      }
    }
    return false;
  }
}
