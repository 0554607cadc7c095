package basalt.api.filter;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stands for a filter that the table's coprocessors make on the server. */
public record CustomFilter(String name, Bytes argument) implements Filter {
  /** Replaces each custom filter within a filter. Returns an equal one if it has none. */
  public static Filter replaceIn(Filter filter, Function<CustomFilter, Filter> replacement) {
    if (filter instanceof FilterList list) {
      return new FilterList(
          list.operator(),
          list.members().stream().map(one -> replaceIn(one, replacement)).toList());
    }
    if (filter instanceof SkipFilter skip) {
      return new SkipFilter(replaceIn(skip.filter(), replacement));
    }
    if (filter instanceof WhileMatchFilter match) {
      return new WhileMatchFilter(replaceIn(match.filter(), replacement));
    }
    return filter instanceof CustomFilter custom ? replacement.apply(custom) : filter;
  }

  public static boolean isIn(@Nullable Filter filter) {
    return filter instanceof CustomFilter
        || (filter instanceof FilterList list
            && list.members().stream().anyMatch(CustomFilter::isIn))
        || (filter instanceof SkipFilter skip && isIn(skip.filter()))
        || (filter instanceof WhileMatchFilter match && isIn(match.filter()));
  }

  /** Only the filter that replaces it can run. */
  @Override
  public FilterRun start(boolean reversed) {
    throw ErrorCode.UNSUPPORTED.exception(
        "Basalt has no filter '%.200s' here. It has those that come with the HBase client, and in"
            + " gets and scans those of the table's coprocessors. See docs/coprocessors.md.",
        name);
  }
}
