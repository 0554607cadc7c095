package basalt.sql.range;

import basalt.api.Bytes;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.range.Intervals.Interval;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The reads of an index that find every row that can satisfy some constraints, each once.
 *
 * @param probes in the index's order
 * @param fixedParts how many leading parts have one value within each probe
 * @param range the values of the next part
 */
public record IndexProbes(List<Probe> probes, int fixedParts, Intervals range) {
  private static final int MAX_PROBES = 20_000;

  /** Values for the first parts, and bounds for the next. */
  public record Probe(
      List<@Nullable Bytes> equal,
      IndexScan.@Nullable Bound lower,
      IndexScan.@Nullable Bound upper) {
    Probe then(@Nullable Bytes value) {
      List<@Nullable Bytes> longer = new ArrayList<>(equal);
      longer.add(value);
      return new Probe(longer, null, null);
    }
  }

  /** Returns nothing if some of the rows may not be in the index. */
  public static Optional<IndexProbes> of(
      IndexSchema index,
      boolean readsAllColumns,
      Constraints constraints,
      ToIntFunction<IndexSchema.Source> positions,
      IntFunction<ColumnDef> columns) {
    // Whether a row with no indexed cell exists, only one who may read all columns can tell.
    boolean hasAllRows = index.everyRow() && readsAllColumns;
    List<Probe> probes = List.of(new Probe(List.of(), null, null));
    int fixed = 0;
    Intervals range = Intervals.ALL;
    for (IndexSchema.Part part : index.parts()) {
      int position = positions.applyAsInt(part.source());
      Intervals values = position < 0 ? Intervals.ALL : constraints.on(position);
      if (values.isAll() || (long) probes.size() * values.list().size() > MAX_PROBES) {
        break;
      }
      ColumnDef column = columns.apply(position);
      IndexSchema.Form form = column.indexForm();
      if (!part.form().equals(form) && (form.isBoolean() || form.paddedWidth() > 0)) {
        break;
      }
      hasAllRows |=
          part.source() instanceof IndexSchema.Column && !values.contains(column.fallback());
      List<Probe> longer = new ArrayList<>();
      for (Probe probe : probes) {
        List<Probe> next = extend(probe, column, values, part.form());
        if (part.descending()) {
          Collections.reverse(next);
        }
        longer.addAll(next);
      }
      probes = longer;
      if (!values.isPoints()) {
        range = values;
        break;
      }
      fixed++;
    }
    return hasAllRows ? Optional.of(new IndexProbes(probes, fixed, range)) : Optional.empty();
  }

  /** A missing cell stands for the default, and an empty one for NULL. */
  private static List<Probe> extend(
      Probe probe, ColumnDef column, Intervals values, IndexSchema.Form form) {
    List<Probe> next = new ArrayList<>();
    Bytes ifMissing = column.isKey() ? Bytes.EMPTY : column.fallback();
    if (values.contains(ifMissing)) {
      next.add(probe.then(null));
    }
    if (values.contains(Bytes.EMPTY) && !column.isKey() && !form.emptyIsMissing()) {
      next.add(probe.then(Bytes.EMPTY));
    }
    for (Interval interval : values.intersect(Intervals.NOT_NULL).list()) {
      next.add(
          interval.isPoint()
              ? probe.then(interval.from().value())
              : new Probe(
                  probe.equal(),
                  new IndexScan.Bound(interval.from().value(), !interval.from().isAfter()),
                  interval.to().isTop()
                      ? null
                      : new IndexScan.Bound(interval.to().value(), interval.to().isAfter())));
    }
    return next;
  }
}
