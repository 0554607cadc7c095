package example.coprocessors;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.extension.FilterFactory;
import basalt.api.filter.Filter;
import basalt.api.filter.FilterRun;
import basalt.api.filter.Verdict;

/** Keeps the rows whose keys end with the filter's argument. */
public final class KeySuffixFilter implements FilterFactory {
  @Override
  public String name() {
    return "KeySuffix";
  }

  @Override
  public Filter create(Bytes suffix) {
    return reversed ->
        new FilterRun() {
          @Override
          public boolean rejectsKey(CellView row) {
            int length = suffix.length();
            int start = row.rowOffset + row.rowLength - length;
            return row.rowLength < length
                || Bytes.compare(row.row, start, length, suffix.array(), 0, length) != 0;
          }

          @Override
          public Verdict judge(CellView cell) {
            return Verdict.INCLUDE;
          }
        };
  }
}
