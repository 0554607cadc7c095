package basalt.sql.exec;

import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Ordering;
import basalt.sql.value.Packer;
import basalt.sql.value.Value;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The input's columns, and then those of functions that share one window. */
public record WindowPlan(Plan input, List<WindowCall> functions) implements Plan {
  /** Sorts the input as the window needs it. */
  public static Plan of(Plan input, List<WindowCall> functions) {
    WindowCall.Window window = functions.get(0).window();
    List<Ordering> order =
        Stream.concat(window.partition().stream().map(Ordering::ascending), window.order().stream())
            .toList();
    return new WindowPlan(input.sort(order, RowLimit.NONE), functions);
  }

  @Override
  public int width() {
    return input.width() + functions.size();
  }

  @Override
  public Rows open(Execution execution) {
    WindowCall.Window window = functions.get(0).window();
    Evaluator[] partitionKeys = Evaluator.compile(window.partition(), execution);
    int inputWidth = input.width();
    WindowPartition partition = new WindowPartition(inputWidth, window.order(), execution);
    List<WindowFunction> calls =
        functions.stream().map(over -> new WindowFunction(over, partition, execution)).toList();
    Value[] results = new Value[calls.size()];
    return new ForwardingRows(execution.rows(input)) {
      private final Packer key = new Packer();
      private boolean hasInput = input.next();

      @Override
      public boolean next() {
        execution.tick();
        if (!partition.next()) {
          if (!hasInput) {
            return false;
          }
          fill();
        }
        Arrays.setAll(results, i -> calls.get(i).compute());
        return true;
      }

      private void fill() {
        partition.clear();
        Evaluator.appendKey(partitionKeys, input, key.clear());
        byte[] first = key.toArray();
        do {
          execution.tick();
          partition.add(input);
          hasInput = input.next();
          if (hasInput) {
            Evaluator.appendKey(partitionKeys, input, key.clear());
          }
        } while (hasInput && Arrays.equals(first, 0, first.length, key.array(), 0, key.size()));
        partition.next();
        calls.forEach(WindowFunction::reset);
      }

      @Override
      public Value get(int index) {
        return index < inputWidth ? partition.row().get(index) : results[index - inputWidth];
      }

      @Override
      public void close() {
        super.close();
        partition.clear();
        calls.forEach(WindowFunction::reset);
      }
    };
  }

  @Override
  public void explain(Explanation explanation) {
    explanation.add("WINDOW " + Expr.list(functions), List.copyOf(functions), input);
  }
}
