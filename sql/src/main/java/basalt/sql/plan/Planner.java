package basalt.sql.plan;

import basalt.api.admin.Admin;
import basalt.sql.access.TableSource;
import basalt.sql.exec.Plan;
import basalt.sql.exec.ValuesPlan;
import basalt.sql.expr.Expr;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.rules.FilterAggregateTransposeRule;
import org.apache.calcite.rel.rules.FilterJoinRule;
import org.apache.calcite.rel.rules.FilterMergeRule;
import org.apache.calcite.rel.rules.FilterProjectTransposeRule;
import org.apache.calcite.rel.rules.FilterSetOpTransposeRule;
import org.apache.calcite.rel.rules.ProjectMergeRule;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;

/** Plans the queries of one statement. */
public final class Planner {
  private static final RelBuilderFactory BUILDERS =
      RelBuilder.proto(Contexts.of(RelBuilder.Config.DEFAULT.withSimplify(false)));

  private static final HepProgram RULES =
      HepProgram.builder()
          .addMatchOrder(HepMatchOrder.DEPTH_FIRST)
          .addRuleCollection(
              Stream.<RelRule.Config>of(
                      FilterMergeRule.Config.DEFAULT,
                      FilterJoinRule.FilterIntoJoinRule.FilterIntoJoinRuleConfig.DEFAULT,
                      FilterJoinRule.JoinConditionPushRule.JoinConditionPushRuleConfig.DEFAULT,
                      FilterProjectTransposeRule.Config.DEFAULT,
                      FilterSetOpTransposeRule.Config.DEFAULT,
                      // An aggregate with no keys has a row even if a filter below it leaves none.
                      FilterAggregateTransposeRule.Config.DEFAULT.withOperandSupplier(
                          filter ->
                              filter
                                  .operand(LogicalFilter.class)
                                  .oneInput(
                                      input ->
                                          input
                                              .operand(LogicalAggregate.class)
                                              .predicate(groups -> groups.getGroupCount() > 0)
                                              .anyInputs())),
                      ProjectMergeRule.Config.DEFAULT)
                  .map(rule -> rule.withRelBuilderFactory(BUILDERS).toRule())
                  .toList())
          .build();

  private final RelOptCluster cluster = RelOptCluster.create(new HepPlanner(RULES), Rexes.BUILDER);
  private final TableSizes sizes;

  public Planner(Admin admin) {
    sizes = new TableSizes(admin);
  }

  /** Returns a table's columns, and then its raw row key. */
  public Algebra read(TableSource source) {
    return leaf(new OpaqueOperator.Read(source), source.columns());
  }

  /** Returns rows that are spelled out, and have the types of the first. There is at least one. */
  public Algebra values(List<List<Expr>> rows) {
    return given(
        new ValuesPlan(rows.get(0).size(), rows),
        rows.get(0),
        rows.size(),
        rows.stream().flatMap(List::stream).anyMatch(Expr::isCorrelated));
  }

  /** Returns about so many rows from a plan, whose columns are like these expressions. */
  public Algebra given(Plan plan, List<? extends Expr> outputs, int rows, boolean correlated) {
    List<Expr.Column> columns =
        IntStream.range(0, outputs.size())
            .mapToObj(i -> Algebra.columnFor(outputs.get(i), i))
            .toList();
    return leaf(new OpaqueOperator.Given(plan, columns, rows, correlated), columns);
  }

  private Algebra leaf(OpaqueOperator.Work work, List<Expr.Column> columns) {
    return new Algebra(new OpaqueOperator(cluster, work, columns.size(), List.of()), columns);
  }

  /** Returns a plan for so many of the first columns. */
  public Plan plan(Algebra query, int width) {
    RelNode root = query.node;
    if (has(
        root,
        node ->
            node instanceof Join
                || (node instanceof Filter filter
                    && !(filter.getInput() instanceof OpaqueOperator)))) {
      HepPlanner rewriter = new HepPlanner(RULES);
      rewriter.setRoot(root);
      root = rewriter.findBestExp();
    }
    BitSet needed = new BitSet();
    needed.set(0, width);
    boolean joins = has(root, Join.class::isInstance);
    // Small tables are joined as written, so that their rows come in the order that Phoenix gives.
    boolean keepsOrder =
        joins
            && !has(
                root,
                node ->
                    node instanceof OpaqueOperator leaf
                        && leaf.work instanceof OpaqueOperator.Read read
                        && !sizes.isSmall(read.source()));
    Lowering lowering = new Lowering(joins ? sizes::rows : source -> 1, keepsOrder);
    return lowering.lower(root, needed).inOrder(needed).plan();
  }

  private static boolean has(RelNode node, Predicate<RelNode> test) {
    return test.test(node) || node.getInputs().stream().anyMatch(input -> has(input, test));
  }

  /** Whether a plan was chosen by how large its tables are now. */
  public boolean usedSizes() {
    return sizes.wereUsed();
  }
}
