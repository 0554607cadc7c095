package basalt.acceptance.differential;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** Draws gets and scans. */
record Reads(Dice dice, Model model) {
  private static final Filters.Drawn NO_FILTER = new Filters.Drawn(null, cell -> true);

  Step get() throws IOException {
    Scan shape = selection();
    Get get = new Get(dice.row()).readVersions(shape.getMaxVersions());
    get.getFamilyMap().putAll(shape.getFamilyMap());
    get.setTimeRange(shape.getTimeRange().getMin(), shape.getTimeRange().getMax());
    shape
        .getColumnFamilyTimeRange()
        .forEach(
            (family, range) ->
                get.setColumnFamilyTimeRange(family, range.getMin(), range.getMax()));
    get.setMaxResultsPerColumnFamily(shape.getMaxResultsPerColumnFamily())
        .setRowOffsetPerColumnFamily(shape.getRowOffsetPerColumnFamily());
    Filters filters = new Filters(dice, false, readsOnlyHistory(shape));
    Filters.Drawn drawn = dice.oneIn(2) ? NO_FILTER : filters.draw();
    if (dice.oneIn(10)) {
      drawn = filters.drawForGet();
    }
    get.setFilter(drawn.filter());
    return new Step(
        "get " + get + limits(shape),
        table -> table.get(get),
        drawn.keeps() == null ? null : model.get(get, drawn.keeps()),
        filters.misleadsHbase());
  }

  Step scan() throws IOException {
    Scan scan = selection().setReversed(dice.oneIn(3)).setCaching(dice.of(1, 3, 1000));
    // On demand, its default, HBase refuses reversed scans, and gains and loses rows in others.
    scan.setLoadColumnFamiliesOnDemand(false);
    byte[][] bounds = {dice.row(), dice.row()};
    Arrays.sort(
        bounds, scan.isReversed() ? Bytes.BYTES_COMPARATOR.reversed() : Bytes.BYTES_COMPARATOR);
    if (dice.oneIn(2)) {
      scan.withStartRow(bounds[0], dice.oneIn(2));
    }
    if (dice.oneIn(2) && !Arrays.equals(bounds[0], bounds[1])) {
      scan.withStopRow(bounds[1], dice.oneIn(2));
    }
    Filters filters = new Filters(dice, scan.isReversed(), readsOnlyHistory(scan));
    Filters.Drawn drawn = dice.oneIn(3) ? NO_FILTER : filters.draw();
    scan.setFilter(drawn.filter());
    if (dice.oneIn(5)) {
      scan.setLimit(1 + dice.below(6));
    } else if (drawn.keeps() != null && dice.oneIn(4)) {
      scan.setBatch(1 + dice.below(4));
    }
    if (dice.oneIn(5)) {
      scan.setMaxResultSize(dice.of(1, 300));
    }
    String description =
        "scan %s%s reversed=%b inclusive=%b,%b limit=%d"
            .formatted(
                scan.toJSON(100),
                limits(scan),
                scan.isReversed(),
                scan.includeStartRow(),
                scan.includeStopRow(),
                scan.getLimit());
    return new Step(
        description,
        table -> all(table, scan),
        drawn.keeps() == null ? null : model.scan(scan, drawn.keeps()),
        filters.misleadsHbase());
  }

  Step everything() {
    Scan scan = new Scan().readAllVersions();
    return new Step(
        "scan everything", table -> all(table, scan), model.scan(scan, NO_FILTER.keeps()), false);
  }

  /** Time ranges stay off the family whose surplus versions they would find until a compaction. */
  private Scan selection() throws IOException {
    Scan scan = new Scan().readVersions(dice.of(1, 1, 2, 100));
    switch (dice.below(5)) {
      case 0 -> scan.addFamily(dice.family());
      case 1 ->
          dice.several(4, dice::qualifier).forEach(name -> scan.addColumn(dice.family(), name));
      case 2 -> scan.addFamily(Model.HISTORY);
      default -> {}
    }
    if (dice.oneIn(4)) {
      long from = dice.timestamp() - dice.below(5);
      long to = from + dice.below(8);
      if (readsOnlyHistory(scan)) {
        scan.setTimeRange(from, to);
      } else {
        scan.setColumnFamilyTimeRange(Model.HISTORY, from, to);
      }
    }
    if (dice.oneIn(8)) {
      scan.setMaxResultsPerColumnFamily(1 + dice.below(3))
          .setRowOffsetPerColumnFamily(dice.below(3));
    }
    return scan;
  }

  private static boolean readsOnlyHistory(Scan scan) {
    return scan.numFamilies() == 1 && scan.getFamilyMap().containsKey(Model.HISTORY);
  }

  private static String limits(Scan scan) {
    return " familyLimit=%d familyOffset=%d familyTimes=%s"
        .formatted(
            scan.getMaxResultsPerColumnFamily(),
            scan.getRowOffsetPerColumnFamily(),
            scan.getColumnFamilyTimeRange().values());
  }

  /** The client changes the scan that it is given, so each server gets a copy. */
  private static List<Result> all(Table table, Scan scan) throws IOException {
    try (ResultScanner scanner = table.getScanner(new Scan(scan))) {
      return List.of(scanner.next(10_000));
    }
  }
}
