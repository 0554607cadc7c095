package basalt.api.filter;

import basalt.api.Bytes;
import java.util.List;

/** Keeps the columns whose qualifier starts with the prefix. */
public record ColumnPrefixFilter(Bytes prefix) implements Filter {
  @Override
  public FilterRun start(boolean reversed) {
    return new MultipleColumnPrefixFilter(List.of(prefix)).start(reversed);
  }
}
