package basalt.api.filter;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import java.util.List;

/** Keeps the rows whose key starts with the prefix. */
public record PrefixFilter(Bytes prefix) implements Filter {
  @Override
  public FilterRun start(boolean reversed) {
    return new MultiRowRangeFilter(List.of(KeyRange.prefix(prefix))).start(reversed);
  }
}
