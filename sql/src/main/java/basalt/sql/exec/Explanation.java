package basalt.sql.exec;

import basalt.sql.expr.Expr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The lines of an EXPLAIN, in which each operator stands above its inputs. */
public final class Explanation {
  private final Execution execution;
  private final List<String> lines = new ArrayList<>();
  private String indent = "";

  private Explanation(Execution execution) {
    this.execution = execution;
  }

  public static List<String> of(Plan plan, Execution execution) {
    Explanation explanation = new Explanation(execution);
    plan.explain(explanation);
    return explanation.lines;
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
          Arrays.stream(inputs).forEach(input -> input.explain(this));
        });
  }

  public void add(String line, Runnable below) {
    String outer = indent;
    lines.add(indent + line);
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
