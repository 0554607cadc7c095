package basalt.shell.commands;

import basalt.api.Bytes;
import java.util.Optional;

/**
 * A column as scripts name it: {@code family}, or {@code family:qualifier}. The qualifier may hold
 * colons.
 */
record Column(Bytes family, Optional<Bytes> qualifier) {
  static Column of(Bytes name) {
    byte[] bytes = name.array();
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == ':') {
        return new Column(
            Bytes.copyOf(bytes, 0, i),
            Optional.of(Bytes.copyOf(bytes, i + 1, bytes.length - i - 1)));
      }
    }
    return new Column(name, Optional.empty());
  }

  /** For a write, no qualifier is the empty one. */
  Bytes qualifierOrEmpty() {
    return qualifier.orElse(Bytes.EMPTY);
  }
}
