package basalt.api;

import basalt.api.filter.Filter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Which cells of a row a read returns. Start from {@link #ALL} or {@link #builder}.
 *
 * @param columns the families to read, each with its qualifiers in order; no family means all
 *     families, and no qualifier all columns
 * @param familyTimeRanges these take the place of {@code timeRange} for their family
 * @param versions the most versions of each column
 * @param familyLimit the most cells from each family of a row
 * @param familyOffset how many cells to pass over in each family of a row
 * @param raw also returns delete markers and the cells they hide
 * @param cacheBlocks whether blocks read from the disk enter the cache
 * @param attributes named values for the table's observers
 */
public record Selection(
    Map<Bytes, List<Bytes>> columns,
    TimeRange timeRange,
    Map<Bytes, TimeRange> familyTimeRanges,
    int versions,
    @Nullable Filter filter,
    int familyLimit,
    int familyOffset,
    boolean raw,
    boolean cacheBlocks,
    Map<String, Bytes> attributes) {

  /** The newest version of every column. */
  public static final Selection ALL = builder().build();

  public static Builder builder() {
    return new Builder();
  }

  /** Returns every stored version within a time range. */
  public static Selection ofTimes(TimeRange times) {
    return new Selection(
        Map.of(),
        times,
        Map.of(),
        Integer.MAX_VALUE,
        null,
        Integer.MAX_VALUE,
        0,
        true,
        true,
        Map.of());
  }

  public Selection withFilter(@Nullable Filter other) {
    return new Selection(
        columns,
        timeRange,
        familyTimeRanges,
        versions,
        other,
        familyLimit,
        familyOffset,
        raw,
        cacheBlocks,
        attributes);
  }

  public Selection withColumns(Map<Bytes, List<Bytes>> others) {
    return new Selection(
        Map.copyOf(others),
        timeRange,
        familyTimeRanges,
        versions,
        filter,
        familyLimit,
        familyOffset,
        raw,
        cacheBlocks,
        attributes);
  }

  public Selection withAttribute(String name, Bytes value) {
    Map<String, Bytes> more = new HashMap<>(attributes);
    more.put(name, value);
    return new Selection(
        columns,
        timeRange,
        familyTimeRanges,
        versions,
        filter,
        familyLimit,
        familyOffset,
        raw,
        cacheBlocks,
        Map.copyOf(more));
  }

  public TimeRange timeRangeOf(Bytes family) {
    return familyTimeRanges.isEmpty()
        ? timeRange
        : familyTimeRanges.getOrDefault(family, timeRange);
  }

  /** Returns the columns that it names of a family, in order. None means all, if that is read. */
  public List<Bytes> columnsOf(Bytes family) {
    return columns.getOrDefault(family, List.of());
  }

  /** Narrows or widens a selection, which starts as {@link #ALL}. */
  public static final class Builder {
    private final Map<Bytes, SortedSet<Bytes>> columns = new HashMap<>();
    private final Map<Bytes, TimeRange> familyTimeRanges = new HashMap<>();
    private TimeRange timeRange = TimeRange.ALL;
    private int versions = 1;
    private @Nullable Filter filter;
    private int familyLimit = Integer.MAX_VALUE;
    private int familyOffset;
    private boolean raw;
    private boolean cacheBlocks = true;
    private Map<String, Bytes> attributes = Map.of();

    private Builder() {}

    /** Selects a whole family, in place of any of its columns named before. */
    public Builder family(Bytes family) {
      columns.put(family, new TreeSet<>());
      return this;
    }

    public Builder family(String family) {
      return family(Bytes.of(family));
    }

    public Builder column(Bytes family, Bytes qualifier) {
      columns.computeIfAbsent(family, name -> new TreeSet<>()).add(qualifier);
      return this;
    }

    public Builder column(String family, String qualifier) {
      return column(Bytes.of(family), Bytes.of(qualifier));
    }

    public Builder timeRange(TimeRange timeRange) {
      this.timeRange = timeRange;
      return this;
    }

    public Builder timeRange(Bytes family, TimeRange timeRange) {
      familyTimeRanges.put(family, timeRange);
      return this;
    }

    public Builder versions(int versions) {
      if (versions < 1) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "A read takes 1 version or more, not %d.", versions);
      }
      this.versions = versions;
      return this;
    }

    public Builder filter(@Nullable Filter filter) {
      this.filter = filter;
      return this;
    }

    public Builder familyLimit(int familyLimit) {
      this.familyLimit = familyLimit;
      return this;
    }

    public Builder familyOffset(int familyOffset) {
      this.familyOffset = familyOffset;
      return this;
    }

    public Builder raw(boolean raw) {
      this.raw = raw;
      return this;
    }

    public Builder cacheBlocks(boolean cacheBlocks) {
      this.cacheBlocks = cacheBlocks;
      return this;
    }

    /** Adds a named value for the table's observers. */
    public Builder attribute(String name, Bytes value) {
      attributes = attributes.isEmpty() ? new HashMap<>() : attributes;
      attributes.put(name, value);
      return this;
    }

    public Selection build() {
      Map<Bytes, List<Bytes>> sorted = new HashMap<>();
      columns.forEach((family, qualifiers) -> sorted.put(family, List.copyOf(qualifiers)));
      return new Selection(
          Map.copyOf(sorted),
          timeRange,
          Map.copyOf(familyTimeRanges),
          versions,
          filter,
          familyLimit,
          familyOffset,
          raw,
          cacheBlocks,
          Map.copyOf(attributes));
    }
  }
}
