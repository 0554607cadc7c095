package basalt.sql.plan;

import basalt.sql.catalog.ColumnDef;
import basalt.sql.region.RegionSample;
import basalt.sql.vector.Batch;
import basalt.sql.vector.KeyTable;
import basalt.sql.vector.Vector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What some rows of a table tell of all. Safe for many threads.
 *
 * @param columns those that were sampled, each with its values in the sampled rows
 */
record TableSample(double rows, Map<ColumnDef, Column> columns) {
  /** One column, with a guess at how many different values it has in the table. */
  record Column(Vector values, double distinct) {}

  /** Takes the samples of some of a table's regions. */
  static TableSample of(List<ColumnDef> columns, List<RegionSample> samples, int regions) {
    double rows =
        Math.max(
            1,
            regions * samples.stream().mapToDouble(RegionSample::regionRows).average().orElse(0));
    Batch all =
        Batch.concat(
            samples.stream().map(sample -> sample.rows().compact()).toList(), columns.size() + 1);
    int[] runs = runsOf(all.columns(new int[] {columns.size()}));
    Map<ColumnDef, Column> sampled = new HashMap<>();
    for (int i = 0; i < columns.size() && all.size() > 0; i++) {
      int[] values = new KeyTable(1).add(all.columns(new int[] {i}));
      sampled.put(columns.get(i), new Column(all.column(i), distinct(values, runs, rows)));
    }
    return new TableSample(rows, sampled);
  }

  /** Each region numbers its runs from 0. */
  private static int[] runsOf(Batch numbers) {
    int[] inRegion = new KeyTable(1).add(numbers);
    int[] runs = new int[inRegion.length];
    for (int row = 1; row < runs.length; row++) {
      runs[row] = runs[row - 1] + (inRegion[row] == inRegion[row - 1] ? 0 : 1);
    }
    return runs;
  }

  /**
   * Two rows from different runs agree once in as many times as there are values. If none do, the
   * values may yet repeat among neighbours, as those of a key's first field do.
   */
  private static double distinct(int[] values, int[] runs, double rows) {
    int[] inEarlierRuns = new int[values.length];
    double pairs = 0;
    double equalPairs = 0;
    double neighbours = 0;
    double changes = 0;
    int runStart = 0;
    for (int row = 0; row < values.length; row++) {
      if (runs[row] != runs[runStart]) {
        for (; runStart < row; runStart++) {
          inEarlierRuns[values[runStart]]++;
        }
      } else if (row > 0) {
        neighbours++;
        changes += values[row] == values[row - 1] ? 0 : 1;
      }
      pairs += runStart;
      equalPairs += inEarlierRuns[values[row]];
    }
    double byNeighbours = rows * (changes + 1) / (neighbours + 1);
    double seen = Arrays.stream(values).max().orElse(0) + 1.0;
    return Math.max(
        seen, equalPairs == 0 ? byNeighbours : Math.min(byNeighbours, pairs / equalPairs));
  }
}
