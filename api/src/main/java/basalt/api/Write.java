package basalt.api;

import java.util.List;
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
