package basalt.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Mutations that happen in order and all at once, and only if all conditions hold. Their rows must
 * lie in one region, which is certain only for a single row.
 */
public record Write(List<Mutation> mutations, List<Condition> conditions) {
  public Write {
    mutations = List.copyOf(mutations);
    conditions = List.copyOf(conditions);
  }

  public static Write of(Mutation... mutations) {
    return new Write(List.of(mutations), List.of());
  }

  /**
   * Returns the write that stores puts and delete markers as they are.
   *
   * @param cells at least one, all of one row
   */
  public static Write of(List<Cell> cells, Map<String, Bytes> attributes) {
    List<Mutation> runs = new ArrayList<>(1);
    for (int start = 0, end = 1; start < cells.size(); end++) {
      Cell first = cells.get(start);
      boolean isPut = first.type() == CellType.PUT;
      if (end == cells.size()
          || isPut != (cells.get(end).type() == CellType.PUT)
          || first.ttlMillis() != cells.get(end).ttlMillis()) {
        List<Cell> run = cells.subList(start, end);
        // HBase takes a TTL only for a whole mutation.
        runs.add(
            new Mutation(
                isPut ? Mutation.Kind.PUT : Mutation.Kind.DELETE,
                first.row(),
                first.ttlMillis() == Mutation.FOREVER
                    ? run
                    : run.stream().map(cell -> cell.withTtl(Mutation.FOREVER)).toList(),
                Cell.LATEST,
                Durability.USE_DEFAULT,
                first.ttlMillis(),
                TimeRange.ALL,
                attributes));
        start = end;
      }
    }
    return new Write(runs, List.of());
  }

  public Write onlyIf(Condition condition) {
    return new Write(mutations, Stream.concat(conditions.stream(), Stream.of(condition)).toList());
  }

  /** Returns the size of its cells' keys, qualifiers and values. */
  public long sizeBytes() {
    long bytes = 0;
    for (Mutation mutation : mutations) {
      for (Cell cell : mutation.cells()) {
        bytes += cell.row().length() + cell.qualifier().length() + (long) cell.value().length();
      }
    }
    return bytes;
  }

  public boolean isToOneRow() {
    return mutations.size() + conditions.size() <= 1
        || Stream.concat(
                    mutations.stream().map(Mutation::row), conditions.stream().map(Condition::row))
                .distinct()
                .count()
            == 1;
  }

  /** Whether doing it twice is as good as once. Other writes take a {@link Nonce}. */
  public boolean isSafeToRepeat() {
    for (Mutation mutation : mutations) {
      if (!mutation.isSafeToRepeat()) {
        return false;
      }
    }
    return conditions.isEmpty();
  }
}
