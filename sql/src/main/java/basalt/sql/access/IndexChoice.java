package basalt.sql.access;

import basalt.api.Selection;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import basalt.sql.catalog.Relation;
import basalt.sql.exec.Plan;
import basalt.sql.range.IndexProbes;
import basalt.sql.range.KeySpans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * An index that a query could read.
 *
 * @param covers whether the index holds every column that the query needs
 */
record IndexChoice(
    IndexSchema index, IndexProbes probes, boolean covers, ReadNeeds.Direction direction) {
  /** Returns the index that is better than the primary key, if one is. */
  static Optional<IndexChoice> best(ReadNeeds needs, KeySpans key) {
    boolean isKeyOrdered = needs.directionOfKey() != ReadNeeds.Direction.NEITHER;
    int keyScore =
        key.arePoints()
            ? Integer.MAX_VALUE - 1
            : score(needs, key.fixedFields(), key.boundFields(), isKeyOrdered, true);
    return needs.source().indexes.stream()
        .flatMap(index -> of(needs, index).stream())
        .filter(choice -> choice.score(needs) > keyScore)
        .max(Comparator.comparingInt(choice -> choice.score(needs)));
  }

  private static Optional<IndexChoice> of(ReadNeeds needs, IndexSchema index) {
    TableSource source = needs.source();
    Relation relation = source.relation;
    Set<IndexSchema.Source> held = new HashSet<>(index.covered());
    index.indexedColumns().forEach(held::add);
    // A default is not where its value would sort, nor without its form is another client's cell.
    List<ReadNeeds.Sorted> sorted = new ArrayList<>();
    for (IndexSchema.Part part : index.parts()) {
      int position = source.positionOf(part.source());
      if (position < 0
          || relation.table().isMapped()
          || !source.columnAt(position).fallback().isEmpty()
          || !source.columnAt(position).indexForm().equals(part.form())) {
        break;
      }
      sorted.add(new ReadNeeds.Sorted(position, part.descending(), part.descending()));
    }
    return IndexProbes.of(
            index,
            relation.isWhollyReadable(),
            needs.constraints(),
            source::positionOf,
            source::columnAt)
        .map(
            probes ->
                new IndexChoice(
                    index,
                    probes,
                    held.containsAll(needs.source().cells(needs.columns())),
                    needs.directionOf(sorted, false)));
  }

  private int score(ReadNeeds needs) {
    if (needs.source().isHinted(index)) {
      return Integer.MAX_VALUE;
    }
    // Looking up the rows of an open range is likely to cost more than a scan.
    boolean usesRange = probes.range().isNarrow() && (covers || probes.range().isBounded());
    return score(
        needs,
        probes.fixedParts(),
        probes.fixedParts() + (usesRange ? 1 : 0),
        direction != ReadNeeds.Direction.NEITHER,
        covers);
  }

  /** There are no statistics: an equality counts most, then a range, then an order with a limit. */
  private static int score(
      ReadNeeds needs, int fixed, int bound, boolean isOrdered, boolean covers) {
    boolean stopsEarly = isOrdered && !needs.order().isEmpty() && needs.limit() < Long.MAX_VALUE;
    return 4 * (fixed + bound) + (stopsEarly ? 2 : 0) + (covers ? 1 : 0);
  }

  Plan plan(ReadNeeds needs) {
    TableSource source = needs.source();
    boolean reversed = direction == ReadNeeds.Direction.BACKWARD;
    // With all indexed columns selected, no row is left out for want of a selected cell.
    List<IndexSchema.Column> cells = source.cells(needs.columns());
    index.indexedColumns().forEach(cells::add);
    Selection selection = FetchPlan.select(cells);
    List<IndexScan> scans =
        FetchPlan.inOrder(probes.probes(), reversed).stream()
            .map(
                probe ->
                    new IndexScan(
                        index.name(),
                        probe.equal(),
                        probe.lower(),
                        probe.upper(),
                        reversed,
                        selection,
                        Integer.MAX_VALUE))
            .toList();
    return new FetchPlan(
        source,
        needs.columns(),
        FetchPlan.scanning(table -> table.scanEach(scans)),
        () ->
            "%s%s SCAN OVER %s INDEX %s OF %s, %s"
                .formatted(
                    reversed ? "REVERSE " : "",
                    probes.fixedParts() == 0 && !probes.range().isNarrow() ? "FULL" : "RANGE",
                    index.local() ? "LOCAL" : "GLOBAL",
                    index.name(),
                    source.relation,
                    covers ? "COVERED" : "THEN ITS ROWS"));
  }
}
