package basalt.sql.bind;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import basalt.sql.exec.RowLimit;
import basalt.sql.exec.WindowCall;
import basalt.sql.expr.Accumulator;
import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Ordering;
import basalt.sql.plan.Algebra;
import basalt.sql.syntax.ParsedSql;
import basalt.sql.value.Refusal;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;

/** Binds one SELECT. */
final class SelectBinder {
  private final SqlSelect select;
  private final Context context;
  private final QueryBinder.Purpose purpose;
  private final long spentBefore;
  private final From from;
  private final List<Expr> outputs = new ArrayList<>();
  private final List<ResultColumn> columns = new ArrayList<>();
  private final Map<String, Set<Expr>> byLabel = new HashMap<>();

  SelectBinder(SqlSelect select, Context context, QueryBinder.Purpose purpose) {
    this.select = select;
    this.context = context;
    this.purpose = purpose;
    this.spentBefore = context.compilation().spent();
    this.from = From.bind(select.getFrom(), context);
  }

  Query bind(OrderAndLimit ending, Optional<ParsedSql> after) {
    Optional<KeyOffset> offset = after.map(phrase -> KeyOffset.bind(phrase, from, context));
    bindOutputs();
    ExprBinder binder =
        new ExprBinder(context, from.scope().withAliases(this::alias), select.getWindowList());
    Algebra rows =
        from.rows()
            .filter(
                Clauses.checkConstants(
                    Clauses.requirePlain(binder.condition(select.getWhere()), "WHERE", false)));
    GroupingSets sets =
        GroupingSets.bind(
            requireNonNullElse(select.getGroup(), List.<SqlNode>of()),
            node ->
                Clauses.requirePlain(
                    byPosition(node).orElseGet(() -> binder.bind(node)), "GROUP BY", false));
    Expr having =
        Clauses.refuseSequences(
            Clauses.refuseWindows(binder.condition(select.getHaving()), "HAVING"));
    List<Ordering> order =
        OrderAndLimit.bind(
            ending.order(),
            node ->
                Clauses.refuseSequences(
                    byPosition(node).or(() -> byName(node)).orElseGet(() -> binder.bind(node))));

    if (offset.isPresent()) {
      order = requireInOrderOf(offset.get(), order);
      rows = rows.filter(offset.get().condition());
    }

    // The outputs and then the keys of the order go through the same stages.
    List<Expr> results = Algebra.concat(outputs, Ordering.keys(order));
    if (select.getGroup() != null
        || select.getHaving() != null
        || results.stream().anyMatch(each -> each.contains(Aggregate.class::isInstance))) {
      Grouping grouping = new Grouping(sets, Algebra.concat(results, List.of(having)));
      results = results.stream().map(grouping::rewrite).toList();
      Expr kept = grouping.rewrite(having);
      rows =
          grouping
              .apply(rows, context.compilation(), context.compilation().spent() - spentBefore)
              .filter(kept);
    }
    Windowing windowing = new Windowing(rows, results);
    return new Query(
        finish(
            windowing.rows(),
            results.stream().map(windowing::rewrite).toList(),
            order,
            ending.cut(context)),
        columns);
  }

  private List<Ordering> requireInOrderOf(KeyOffset offset, List<Ordering> order) {
    if (select.isDistinct()
        || select.getGroup() != null
        || outputs.stream().anyMatch(output -> output.contains(Aggregate.class::isInstance))
        || Collections.indexOfSubList(offset.order(), order) != 0) {
      throw KeyOffset.notAllowed();
    }
    return offset.order();
  }

  /** Outputs are computed after the sort where that is right, so that only rows that stay are. */
  private Algebra finish(Algebra rows, List<Expr> results, List<Ordering> order, RowLimit cut) {
    List<Expr> shown = results.subList(0, outputs.size());
    List<Expr> keys = results.subList(outputs.size(), results.size());
    if (select.isDistinct()
        || purpose == QueryBinder.Purpose.PART
        || keys.stream().anyMatch(Expr::isVolatile)) {
      shown.forEach(Clauses::refuseSequences);
    }
    if (select.isDistinct() && select.getGroup() != null && !shown.containsAll(keys)) {
      return firstOfEach(rows, shown, withKeys(order, keys), cut);
    }
    if (select.isDistinct()) {
      Algebra distinct = rows.group(shown, List.of());
      return distinct.sort(
          withKeys(order, keys.stream().map(key -> ofOutputs(key, shown, distinct)).toList()), cut);
    }
    if (keys.stream().noneMatch(Expr::isVolatile)) {
      return rows.sort(withKeys(order, keys), cut).project(shown);
    }
    Algebra all = rows.project(results);
    Algebra sorted =
        all.sort(
            withKeys(
                order,
                keys.stream().<Expr>map(key -> all.columns().get(results.indexOf(key))).toList()),
            cut);
    return sorted.project(sorted.columns().subList(0, shown.size()));
  }

  /** As in Phoenix, groups may be ordered by what DISTINCT does not see. */
  private static Algebra firstOfEach(
      Algebra groups, List<Expr> shown, List<Ordering> order, RowLimit cut) {
    Algebra numbered =
        groups.window(List.of(WindowCall.rowNumber(new WindowCall.Window(List.of(), order))));
    Algebra distinct =
        numbered.group(
            shown, List.of(Aggregate.of(Accumulator.MIN, numbered.columns().get(groups.width()))));
    return distinct
        .sort(List.of(Ordering.ascending(distinct.columns().get(shown.size()))), cut)
        .project(distinct.columns().subList(0, shown.size()));
  }

  private static List<Ordering> withKeys(List<Ordering> order, List<Expr> keys) {
    Iterator<Expr> next = keys.iterator();
    return Ordering.map(order, key -> next.next());
  }

  private static Expr ofOutputs(Expr key, List<Expr> shown, Algebra distinct) {
    if (!key.isInvariant() && shown.contains(key)) {
      return distinct.columns().get(shown.indexOf(key));
    }
    if (key instanceof Expr.Column) {
      throw Refusal.ORDER_NOT_SELECTED.exception(
          "With DISTINCT, ORDER BY can use only what is selected, and %s is not.", key);
    }
    return key.mapOperands(operand -> ofOutputs(operand, shown, distinct));
  }

  private void bindOutputs() {
    if (purpose == QueryBinder.Purpose.KEYS) {
      addKeyAndValues();
      return;
    }
    ExprBinder binder = new ExprBinder(context, from.scope(), select.getWindowList());
    for (SqlNode item : select.getSelectList()) {
      if (item instanceof SqlIdentifier star && star.isStar()) {
        addAll(star.names.subList(0, star.names.size() - 1));
      } else if (item instanceof SqlCall call && call.getKind() == SqlKind.AS) {
        Expr value = binder.bind(call.operand(0));
        add(
            value,
            describe(call.operand(0), value).labelled(call.<SqlIdentifier>operand(1).getSimple()));
      } else {
        Expr value = binder.bind(item);
        add(value, describe(item, value));
      }
    }
  }

  /** New values get no label, so that no clause can name them. */
  private void addKeyAndValues() {
    List<Field> keys =
        from.scope().fields().stream().filter(field -> field.reach() == Field.Reach.NONE).toList();
    if (keys.size() != 1 || requireNonNull(select.getFrom()).getKind() == SqlKind.JOIN) {
      throw SqlError.INVALID.exception("DELETE takes one table.");
    }
    add(keys.get(0).value(), keys.get(0).description());
    ExprBinder binder = new ExprBinder(context, from.scope(), List.of());
    for (SqlNode item : select.getSelectList()) {
      if (!(item instanceof SqlIdentifier star && star.isStar())) {
        Expr value = Clauses.requirePlain(binder.bind(item), "SET", true);
        add(value, ResultColumn.of("", value.type()));
      }
    }
  }

  private void addAll(List<String> qualifier) {
    List<Field> fields =
        from.scope().fields().stream().filter(field -> field.isIn(qualifier)).toList();
    if (fields.isEmpty()) {
      fields = from.scope().ofTable(qualifier).toList();
    }
    if (fields.isEmpty()) {
      throw qualifier.isEmpty()
          ? Refusal.STAR_WITHOUT_TABLE.exception("SELECT * needs a FROM.")
          : from.scope().missing(qualifier);
    }
    context.compilation().spend(fields.size());
    fields.forEach(field -> add(field.value(), field.description()));
  }

  private void add(Expr value, ResultColumn column) {
    outputs.add(value);
    columns.add(column);
    byLabel.computeIfAbsent(column.label(), label -> new HashSet<>()).add(value);
  }

  private ResultColumn describe(SqlNode node, Expr value) {
    Optional<Field> field =
        node instanceof SqlIdentifier identifier
            ? from.scope()
                .field(identifier.names)
                .or(
                    () ->
                        from.scope()
                            .fieldOfTable(identifier.names)
                            .filter(found -> found.value().equals(value)))
            : Optional.empty();
    return field
        .map(Field::description)
        .orElseGet(
            () ->
                new ResultColumn(
                    context.phrase().text(node).replace("COUNT(*)", "COUNT(1)"),
                    value.type(),
                    !isNeverNull(value),
                    "",
                    "",
                    ""));
  }

  private static boolean isNeverNull(Expr value) {
    List<Expr> operands = value.operands();
    if (value.is(Logic.CASE)) {
      return IntStream.range(0, operands.size())
          .filter(i -> i % 2 == 1 || i == operands.size() - 1)
          .allMatch(i -> isNeverNull(operands.get(i)));
    }
    return value instanceof Expr.Constant constant && !constant.value().isNull();
  }

  private Optional<Expr> byPosition(SqlNode node) {
    return Clauses.byPosition(node, outputs).map(this::repeated);
  }

  private Optional<Expr> byName(SqlNode node) {
    return node instanceof SqlIdentifier name && name.isSimple()
        ? output(name.getSimple())
        : Optional.empty();
  }

  /** A second copy of a volatile output would have another value. */
  private Optional<Expr> alias(String label) {
    return output(label).filter(value -> !value.isVolatile());
  }

  private Optional<Expr> output(String label) {
    Set<Expr> found = byLabel.getOrDefault(label, Set.of());
    if (found.size() > 1) {
      throw SqlError.AMBIGUOUS_COLUMN.exception("Several selected columns are called %s.", label);
    }
    return found.stream().findFirst().map(this::repeated);
  }

  private Expr repeated(Expr output) {
    context.compilation().repeat(output, 1);
    return output;
  }
}
