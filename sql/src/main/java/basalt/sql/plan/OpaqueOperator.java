package basalt.sql.plan;

import basalt.sql.access.TableSource;
import basalt.sql.exec.Plan;
import basalt.sql.exec.RowLimit;
import basalt.sql.exec.WindowCall;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** An operator that Calcite's rules leave alone, and move nothing across. */
final class OpaqueOperator extends AbstractRelNode {
  /** What it does. The first two have no input, and the others one. */
  sealed interface Work {
    /** Whether it may differ from one run to the next. */
    default boolean isCorrelated() {
      return false;
    }
  }

  record Read(TableSource source) implements Work {}

  record Given(Plan plan, List<Expr.Column> columns, int rows, boolean isCorrelated)
      implements Work {}

  /** With no order and no cut, it only stands in the rules' way. */
  record Sort(List<Ordering> order, RowLimit cut) implements Work {
    @Override
    public boolean isCorrelated() {
      return Stream.concat(Ordering.keys(order).stream(), Stream.of(cut.offset(), cut.limit()))
          .anyMatch(Expr::isCorrelated);
    }
  }

  record Window(List<WindowCall> functions) implements Work {
    @Override
    public boolean isCorrelated() {
      return functions.stream().anyMatch(Expr::isCorrelated);
    }
  }

  final Work work;
  private final List<RelNode> inputs;

  /** Stays the same in copies, and tells it from all other steps. */
  private final Object identity;

  OpaqueOperator(RelOptCluster cluster, Work work, int width, List<RelNode> inputs) {
    this(cluster, work, width, inputs, new Object());
  }

  private OpaqueOperator(
      RelOptCluster cluster, Work work, int width, List<RelNode> inputs, Object identity) {
    super(cluster, cluster.traitSet());
    this.work = work;
    this.inputs = new ArrayList<>(inputs);
    this.identity = identity;
    this.rowType = Rexes.rowType(width);
  }

  @Override
  public List<RelNode> getInputs() {
    return List.copyOf(inputs);
  }

  @Override
  public void replaceInput(int position, RelNode input) {
    inputs.set(position, input);
    recomputeDigest();
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> newInputs) {
    return new OpaqueOperator(
        getCluster(), work, getRowType().getFieldCount(), newInputs, identity);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    inputs.forEach(input -> writer.input("input", input));
    return writer.item("identity", identity);
  }
}
