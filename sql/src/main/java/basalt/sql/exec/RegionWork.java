package basalt.sql.exec;

import basalt.sql.expr.Accumulator;
import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Portable;
import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import basalt.sql.vector.Batch;
import java.util.List;
import java.util.stream.Stream;

/**
 * What regions do with the rows that they have read, on the way to partial groups.
 *
 * @param keys how many of the columns after the last step are keys. Each of the others is the
 *     argument of an accumulator.
 */
public record RegionWork(List<Step> steps, int keys, List<Accumulator> accumulators) {
  /** Each call to a region carries them, and makes their hash tables anew. */
  private static final int MAX_HELD_ROWS = 32_768;

  private static final int MAX_HELD_BYTES = 1 << 20;

  /** An operator without its input. */
  sealed interface Step {}

  record Filter(Expr condition) implements Step {}

  record Project(List<Expr> outputs) implements Step {}

  record Join(
      List<Expr> probeKeys,
      Role probeRole,
      Batch held,
      List<Expr> heldKeys,
      Role heldRole,
      Expr residual)
      implements Step {}

  public static RegionWork grouping(int keys, List<Aggregate> aggregates) {
    return new RegionWork(
        List.of(), keys, aggregates.stream().map(Aggregate::accumulator).toList());
  }

  /** A region looks at its clock and its memory only between batches, so no step may take much. */
  static boolean takes(List<Expr> expressions) {
    return expressions.stream()
        .allMatch(
            each ->
                Portable.canBe(each) && !each.isVolatile() && !each.contains(Portable::mayBeSlow));
  }

  static List<Expr> fold(List<Expr> expressions, Execution execution) {
    return expressions.stream().map(each -> Portable.fold(each, execution)).toList();
  }

  boolean hasRoomFor(Batch held) {
    return held.size() <= MAX_HELD_ROWS
        && held.memoryBytes()
                + steps.stream()
                    .mapToLong(step -> step instanceof Join join ? join.held.memoryBytes() : 0)
                    .sum()
            <= MAX_HELD_BYTES;
  }

  RegionWork after(Step first) {
    return new RegionWork(
        Stream.concat(Stream.of(first), steps.stream()).toList(), keys, accumulators);
  }

  public int width() {
    return keys + accumulators.size();
  }

  /** Does it, with no limit on memory. */
  public Batches run(Plan rows, Execution execution) {
    Plan plan = rows;
    for (Step step : steps) {
      if (step instanceof Filter filter) {
        plan = new FilterPlan(plan, filter.condition);
      } else if (step instanceof Project project) {
        plan = new ProjectPlan(plan, project.outputs);
      } else {
        Join join = (Join) step;
        Plan held = new GivenBatches(join.held.width(), () -> Batches.of(join.held, () -> {}));
        plan =
            new JoinPlan(
                new JoinPlan.Side(plan, join.probeKeys, join.probeRole),
                new JoinPlan.Side(held, join.heldKeys, join.heldRole),
                join.residual,
                List.of(),
                List.of());
      }
    }
    return Groups.partial(plan.openBatches(execution), keys, accumulators, execution);
  }

  public void pack(Packer out) {
    out.list(steps, RegionWork::pack).count(keys).list(accumulators, (each, to) -> to.choice(each));
  }

  private static void pack(Step step, Packer out) {
    if (step instanceof Filter filter) {
      Portable.pack(filter.condition, out.count(0));
    } else if (step instanceof Project project) {
      out.count(1).list(project.outputs, Portable::pack);
    } else {
      Join join = (Join) step;
      join.held.pack(out.count(2).list(join.probeKeys, Portable::pack).choice(join.probeRole));
      Portable.pack(join.residual, out.list(join.heldKeys, Portable::pack).choice(join.heldRole));
    }
  }

  public static RegionWork unpack(Unpacker in) {
    return new RegionWork(
        in.list(RegionWork::unpackStep),
        in.count(),
        in.list(each -> each.choice(Accumulator.class)));
  }

  private static Step unpackStep(Unpacker in) {
    return switch (in.below(3)) {
      case 0 -> new Filter(Portable.unpack(in));
      case 1 -> new Project(in.list(Portable::unpack));
      default ->
          new Join(
              in.list(Portable::unpack),
              in.choice(Role.class),
              Batch.unpack(in, MAX_HELD_ROWS),
              in.list(Portable::unpack),
              in.choice(Role.class),
              Portable.unpack(in));
    };
  }
}
