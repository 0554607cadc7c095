package basalt.api;

import java.util.Optional;

/** A column as people write it: {@code family:qualifier}, or with no colon a whole family. */
public record ColumnName(Bytes family, Optional<Bytes> qualifier) {
  /** The qualifier may hold colons. */
  public static ColumnName parse(Bytes name) {
    byte[] bytes = name.array();
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == ':') {
        return new ColumnName(
            Bytes.copyOf(bytes, 0, i),
            Optional.of(Bytes.copyOf(bytes, i + 1, bytes.length - i - 1)));
      }
    }
    return new ColumnName(name, Optional.empty());
  }

  public Bytes qualifierOrEmpty() {
    return qualifier.orElse(Bytes.EMPTY);
  }
}
