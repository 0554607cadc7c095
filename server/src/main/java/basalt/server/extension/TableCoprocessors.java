package basalt.server.extension;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.Selection;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.extension.Endpoint;
import basalt.api.extension.FilterFactory;
import basalt.api.extension.ObservedRegion;
import basalt.api.extension.Observer;
import basalt.api.filter.CustomFilter;
import basalt.api.filter.Filter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The coprocessors of one table in their order, and what they make of its requests. */
final class TableCoprocessors {
  private final List<LoadedCoprocessor> members;
  private final Set<Hook> hooks = EnumSet.noneOf(Hook.class);
  private final boolean observesWrites;

  TableCoprocessors(List<LoadedCoprocessor> members) {
    this.members = List.copyOf(members);
    members.forEach(member -> hooks.addAll(member.hooks()));
    observesWrites = !Collections.disjoint(hooks, EnumSet.range(Hook.PRE_PUT, Hook.POST_DELTA));
  }

  boolean observesWrites() {
    return observesWrites;
  }

  boolean observesReads() {
    return !Collections.disjoint(hooks, EnumSet.range(Hook.PRE_GET, Hook.POST_SCAN));
  }

  boolean has(Hook hook) {
    return hooks.contains(hook);
  }

  List<LoadedCoprocessor> with(Hook hook) {
    return members.stream().filter(member -> member.hooks().contains(hook)).toList();
  }

  Optional<LoadedCoprocessor> endpoint(String name) {
    return members.stream()
        .filter(
            member -> member.instance() instanceof Endpoint && member.endpointName().equals(name))
        .findFirst();
  }

  /** Each observer sees what those before it have made of the write. */
  Write beforeWrite(ObservedRegion region, Write write) {
    List<Mutation> mutations = write.mutations();
    for (LoadedCoprocessor member : members) {
      List<Mutation> changed = new ArrayList<>();
      for (Mutation mutation : mutations) {
        Hook hook = Hook.before(mutation);
        changed.addAll(
            member.hooks().contains(hook)
                ? member.observe(
                    hook, observer -> inRegion(region, before(observer, region, mutation)))
                : List.of(mutation));
      }
      mutations = changed;
    }
    return new Write(mutations, write.conditions());
  }

  private static List<Mutation> before(
      Observer observer, ObservedRegion region, Mutation mutation) {
    return switch (mutation.kind()) {
      case PUT -> observer.prePut(region, mutation);
      case DELETE -> observer.preDelete(region, mutation);
      case INCREMENT, APPEND -> observer.preDelta(region, mutation);
    };
  }

  private static List<Mutation> inRegion(ObservedRegion region, List<Mutation> returned) {
    List<Mutation> mutations = List.copyOf(returned);
    for (Mutation mutation : mutations) {
      if (!region.info().holds(mutation.row())) {
        throw new IllegalArgumentException(
            "Row '%s' is not in the region. Write it through the database."
                .formatted(mutation.row().brief()));
      }
    }
    return mutations;
  }

  void afterWrite(ObservedRegion region, Write write, WriteResult result) {
    for (LoadedCoprocessor member : members) {
      for (Mutation mutation : result.applied() ? write.mutations() : List.<Mutation>of()) {
        member.tell(
            Hook.after(mutation),
            observer -> {
              switch (mutation.kind()) {
                case PUT -> observer.postPut(region, mutation);
                case DELETE -> observer.postDelete(region, mutation);
                case INCREMENT, APPEND -> observer.postDelta(region, mutation, result.cells());
              }
            });
      }
    }
  }

  /** Passes a read's selection through {@link Hook#PRE_GET} or {@link Hook#PRE_SCAN}. */
  Selection beforeRead(
      Hook hook, Selection asked, BiFunction<Observer, Selection, Selection> call) {
    Selection selection = asked;
    for (LoadedCoprocessor member : with(hook)) {
      Selection current = selection;
      selection = member.observe(hook, observer -> call.apply(observer, current));
    }
    return selection;
  }

  /** Passes rows through {@link Hook#POST_GET} or {@link Hook#POST_SCAN}, all in one call. */
  List<Row> afterRead(Hook hook, ObservedRegion region, List<Row> found) {
    List<Row> rows = found;
    for (LoadedCoprocessor member : with(hook)) {
      List<Row> current = rows;
      rows =
          member.observe(
              hook,
              observer ->
                  current.stream()
                      .map(
                          row ->
                              toRow(
                                  row.key(),
                                  hook == Hook.POST_GET
                                      ? observer.postGet(region, row)
                                      : observer.postScan(region, row)))
                      .filter(row -> hook == Hook.POST_GET || !row.isEmpty())
                      .toList());
    }
    return rows;
  }

  private static Row toRow(Bytes key, List<Cell> cells) {
    if (cells.stream()
        .anyMatch(cell -> !cell.row().equals(key) || cell.family().length() > Byte.MAX_VALUE)) {
      throw new IllegalArgumentException(
          "A cell is not of row '" + key.brief() + "', or its family's name is too long.");
    }
    return new Row(key, cells.stream().sorted(Cell.ORDER_IN_ROW).toList());
  }

  /** A selection whose custom filters have been made, and the guard under which to read with it. */
  record Filtering(Selection selection, @Nullable CoprocessorRunner guard) {
    <T> T run(Supplier<T> read) {
      return guard == null ? read.get() : guard.call("a filter", read::get);
    }
  }

  Filtering makeFilters(Selection selection, RegionInfo region) {
    Filter filter = selection.filter();
    if (filter == null || !CustomFilter.isIn(filter)) {
      return new Filtering(selection, null);
    }
    List<CoprocessorRunner> guards = new ArrayList<>();
    Filter made =
        CustomFilter.replaceIn(
            filter,
            custom -> {
              for (LoadedCoprocessor member : members) {
                if (member.instance() instanceof FilterFactory factory
                    && member.filterName().equals(custom.name())) {
                  guards.add(member.guard());
                  return member.guard().call("create", () -> make(factory, custom, region));
                }
              }
              return custom;
            });
    return new Filtering(selection.withFilter(made), guards.isEmpty() ? null : guards.get(0));
  }

  private static Filter make(FilterFactory factory, CustomFilter custom, RegionInfo region) {
    Filter made = factory.create(custom.argument());
    if (region.bucket().isSalted() && made.needsMergedRows()) {
      throw ErrorCode.UNSUPPORTED.exception(
          "Filter %s depends on earlier rows or on chance, but in a salted table it would see one"
              + " bucket at a time.",
          custom.name());
    }
    return made;
  }
}
