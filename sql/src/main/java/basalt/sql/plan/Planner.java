package basalt.sql.plan;

import basalt.api.TableName;
import basalt.sql.access.TableSource;
import basalt.sql.exec.Plan;
import basalt.sql.exec.RowLimit;
import basalt.sql.exec.Subquery;
import basalt.sql.exec.ValuesPlan;
import basalt.sql.expr.Expr;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
  private static final int SMALL_BYTES = 32 << 10;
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
  private final Statistics statistics;
  private final Map<TableName, Double> sizes = new HashMap<>();
  private final Map<Subquery.Query, Algebra> subqueries = new HashMap<>();

  public Planner(Statistics statistics) {
    this.statistics = statistics;
  }

  /** Plans a subquery that needs only so many rows, and notes how a join could have them. */
  public Subquery.Query subquery(
      int number, Algebra rows, int width, long mostRows, List<Expr.Slot> slots) {
    Subquery.Query query =
        new Subquery.Query(
            number, plan(rows.sort(List.of(), RowLimit.first(mostRows)), width), slots);
    subqueries.put(query, rows);
    return query;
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
    if (!subqueries.isEmpty() || has(root, Join.class::isInstance)) {
      root = new Decorrelation(subqueries).apply(root, false);
    }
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
                        && !isSmall(read.source()));
    Lowering lowering =
        new Lowering(
            joins ? this::sample : source -> Statistics.guess(source.relation(), 0), keepsOrder);
    return lowering.lower(root, needed).inOrder(needed).plan();
  }

  private double bytes(TableSource source) {
    return sizes.computeIfAbsent(source.relation().stored(), statistics::bytes);
  }

  private boolean isSmall(TableSource source) {
    return bytes(source) < SMALL_BYTES;
  }

  private TableSample sample(TableSource source) {
    return isSmall(source)
        ? Statistics.guess(source.relation(), bytes(source))
        : statistics.sample(source.relation(), bytes(source));
  }

  private static boolean has(RelNode node, Predicate<RelNode> test) {
    return test.test(node) || node.getInputs().stream().anyMatch(input -> has(input, test));
  }

  /** Whether a plan was chosen by how large its tables are now. */
  public boolean usedSizes() {
    return !sizes.isEmpty();
  }
}
