package basalt.sql.exec;

import basalt.runtime.Clock;
import basalt.sql.expr.Expr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The lines of an EXPLAIN, in which each operator stands above its inputs. */
public final class Explanation {
  private final Execution execution;
  private final List<String> lines = new ArrayList<>();
  private String indent = "";
  private String figures = "";

  private Explanation(Execution execution) {
    this.execution = execution;
  }

  public static List<String> of(Plan plan, Execution execution) {
    Explanation explanation = new Explanation(execution);
    explanation.add(plan);
    return explanation.lines;
  }

  /** Runs the plan first, and gives each operator's rows, and its time with that of its inputs. */
  public static List<String> measured(Plan plan, Execution execution, Clock clock) {
    execution.measures = new Measures(clock);
    try (Rows rows = execution.rows(plan)) {
      while (rows.next()) {
        execution.tick();
        IntStream.range(0, plan.width()).forEach(rows::get);
      }
    }
    return of(plan, execution);
  }

  /** One that has no line of its own passes its figures on to the next that has. */
  public void add(Plan plan) {
    if (execution.measures != null) {
      figures = execution.measures.describe(plan).orElse(figures);
    }
    plan.explain(this);
  }

  public Execution execution() {
    return execution;
  }

  /** Adds an operator, with the subqueries of its expressions and then its inputs below it. */
  public void add(String line, List<Expr> expressions, Plan... inputs) {
    add(
        line,
        () -> {
          expressions.forEach(this::addSubqueries);
          Arrays.stream(inputs).forEach(this::add);
        });
  }

  public void add(String line, Runnable below) {
    String outer = indent;
    lines.add(indent + line + figures);
    figures = "";
    indent += "    ";
    below.run();
    indent = outer;
  }

  public void addSubqueries(Expr expression) {
    if (expression instanceof Subquery subquery) {
      add(
          subquery + (subquery.query().slots().isEmpty() ? ", run once" : ", run for each row"),
          List.of(),
          subquery.query().plan());
    }
    expression.operands().forEach(this::addSubqueries);
  }
}
