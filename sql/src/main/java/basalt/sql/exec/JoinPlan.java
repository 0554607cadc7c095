package basalt.sql.exec;

import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Portable;
import basalt.sql.value.SqlType;
import basalt.sql.vector.Batch;
import basalt.sql.vector.KeyFilter;
import basalt.sql.vector.Positions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A join, which holds the rows of one input and looks for those of the other among them. Its
 * columns are the probe's, then the build's, but for a side that is {@link Role#UNSEEN}. With no
 * keys and no ways it compares all pairs.
 *
 * @param residual what a pair must satisfy besides equal keys, of the columns of both
 * @param ways if there are any, matches are found by these and not by the keys alone
 * @param wanted for each key, where to leave the build's values for the probe to use
 */
public record JoinPlan(
    Side probe, Side build, Expr residual, List<Way> ways, List<WantedValues> wanted)
    implements BatchPlan {
  /** One input. */
  public record Side(Plan plan, List<Expr> keys, Role role) {
    int width() {
      return role == Role.UNSEEN ? 0 : plan.width();
    }

    Side with(Plan other) {
      return new Side(other, keys, role);
    }

    Side wantingKey(int key, WantedValues values) {
      return keys.get(key) instanceof Expr.Column column
          ? with(plan.wanting(column.index(), values))
          : this;
    }

    /** Returns its rows, with the keys that are not columns after those. */
    Batches openKeyed(Execution execution) {
      List<Expr> computed = keys.stream().filter(key -> !(key instanceof Expr.Column)).toList();
      if (computed.isEmpty()) {
        return execution.batches(plan);
      }
      Stream<Expr> columns =
          IntStream.range(0, plan.width()).mapToObj(i -> new Expr.Column(i, SqlType.NULL, ""));
      return new ProjectPlan(plan, Stream.concat(columns, computed.stream()).toList())
          .openBatches(execution);
    }

    /** Returns where {@link #openKeyed} has the keys. */
    int[] keyColumns() {
      int[] columns = new int[keys.size()];
      int next = plan.width();
      for (int i = 0; i < columns.length; i++) {
        columns[i] = keys.get(i) instanceof Expr.Column column ? column.index() : next++;
      }
      return columns;
    }
  }

  /** Lets the probe read only the keys that the build turns out to have, if it can. */
  public static JoinPlan of(Side probe, Side build, Expr residual, List<Way> ways) {
    Side narrowed = probe;
    List<WantedValues> wanted = new ArrayList<>();
    for (int key = 0;
        key < probe.keys.size() && ways.isEmpty() && !probe.role.givesUnmatched();
        key++) {
      wanted.add(new WantedValues());
      narrowed = narrowed.wantingKey(key, wanted.get(key));
    }
    return new JoinPlan(narrowed, build, residual, ways, wanted);
  }

  @Override
  public int width() {
    return probe.width() + build.width();
  }

  @Override
  public Batches openBatches(Execution execution) {
    if (!ways.isEmpty()) {
      return matchRows(execution.rows(build.plan), ways, execution);
    }
    HeldBatches held = hold(execution);
    execution.forget(this);
    HeldBatches.Table table = held.table();
    if (table == null) {
      return matchRows(
          new RowsOfBatches(held.unheld()), List.of(Way.ofKeys(build.keys, probe.keys)), execution);
    }
    Batches probing =
        table.size() == 0 && !probe.role.givesUnmatched()
            ? Batches.of(Batch.of(0), () -> {})
            : probe.openKeyed(execution);
    return new HashMatches(this, probing, table, execution, () -> release(held, execution));
  }

  private void release(HeldBatches held, Execution execution) {
    held.close();
    // EXPLAIN ANALYZE chooses the ways into the tables again, as the run did.
    if (execution.measures == null) {
      wanted.forEach(execution.wanted::remove);
    }
  }

  private HeldBatches hold(Execution execution) {
    return execution.state(
        this,
        HeldBatches.class,
        () -> {
          HeldBatches held = new HeldBatches(build, probe.role == Role.KEPT, execution);
          HeldBatches.Table table = held.table();
          for (int key = 0; key < wanted.size(); key++) {
            execution.wanted.remove(wanted.get(key));
            if (table != null && table.size() <= KeyFilter.MAX_VALUES) {
              execution.wanted.put(
                  wanted.get(key),
                  new WantedValues.Known(table.rows().column(build.keyColumns()[key])));
            }
          }
          return held;
        });
  }

  private Batches matchRows(Rows built, List<Way> usedWays, Execution execution) {

    HeldRows held =
        new HeldRows(built, build.plan.width(), usedWays, build.role.mayGiveAlone(), execution);
    Plan probing = probe.plan;
    if (held.isEmpty() && !probe.role.givesUnmatched()) {
      probing = new ValuesPlan(probing.width(), List.of());
    } else if (held.wantsOrder() && !usedWays.get(0).order().isEmpty()) {
      probing = new SortPlan(probing, usedWays.get(0).order(), RowLimit.NONE, true);
    }
    return new BatchesOfRows(
        new RowMatches(this, execution.rows(probing), held, execution), width());
  }

  /** A region's groups are bounded by its rows only if each has at most one match. */
  @Override
  public @Nullable Batches openInRegions(RegionWork work, Execution execution) {
    if (!ways.isEmpty()
        || build.role.mayGiveAlone()
        || !probe.plan.isBatched()
        || !Stream.of(probe.keys, build.keys, List.of(residual)).allMatch(RegionWork::takes)) {
      return null;
    }
    HeldBatches held = hold(execution);
    HeldBatches.Table table = held.table();
    if (table == null
        || table.size() == 0
        || !(table.isUnique()
            || (build.role == Role.UNSEEN && residual.equals(Expr.Constant.TRUE)))) {
      return null;
    }
    Batch rows =
        table.rows().slice(0, table.size()).columns(Positions.range(0, build.plan.width()));
    if (!work.hasRoomFor(rows)) {
      return null;
    }
    RegionWork.Join step =
        new RegionWork.Join(
            RegionWork.fold(probe.keys, execution),
            probe.role,
            rows.compact(),
            RegionWork.fold(build.keys, execution),
            build.role,
            Portable.fold(residual, execution));
    Batches partials = execution.inRegions(probe.plan, work.after(step));
    if (partials != null) {
      execution.forget(this);
      release(held, execution);
    }
    return partials;
  }

  @Override
  public Plan unordered() {
    return new JoinPlan(
        probe.with(probe.plan.unordered()),
        build.with(build.plan.unordered()),
        residual,
        ways,
        wanted);
  }

  /** A row that loses its match for this has NULL in the column, and so is not wanted either. */
  @Override
  public Plan wanting(int column, WantedValues values) {
    boolean isOfProbe = column < probe.width();
    Side own = isOfProbe ? probe : build;
    Side other = isOfProbe ? build : probe;
    int position = isOfProbe ? column : column - probe.width();
    own = own.with(own.plan.wanting(position, values));
    for (int key = 0; key < own.keys.size(); key++) {
      if (own.keys.get(key) instanceof Expr.Column same && same.index() == position) {
        other = other.wantingKey(key, values);
      }
    }
    return new JoinPlan(isOfProbe ? own : other, isOfProbe ? other : own, residual, ways, wanted);
  }

  @Override
  public void explain(Explanation explanation) {
    List<Expr> conditions = new ArrayList<>();
    for (int i = 0; i < probe.keys.size(); i++) {
      conditions.add(Comparing.EQUAL.of(probe.keys.get(i), build.keys.get(i)));
    }
    conditions.add(residual);
    String method =
        ways.stream().anyMatch(Way::hasRange)
            ? "MERGE"
            : probe.keys.isEmpty() && ways.isEmpty() ? "LOOP" : "HASH";
    explanation.add(
        "%s%s JOIN ON %s, holding the second%s"
            .formatted(
                kind(),
                method,
                Logic.all(conditions),
                ways.isEmpty() ? "" : " by " + Way.describe(ways)),
        conditions,
        probe.plan,
        build.plan);
  }

  private String kind() {
    Role role = probe.role == Role.UNSEEN ? build.role : probe.role;
    if (role.isTested()) {
      return (probe.role == Role.UNSEEN ? "RIGHT " : "")
          + (role == Role.MATCHED ? "SEMI " : "ANTI ");
    }
    if (build.role == Role.KEPT) {
      return role == Role.KEPT ? "FULL " : "RIGHT ";
    }
    return role == Role.KEPT ? "LEFT " : "";
  }
}
