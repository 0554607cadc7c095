package basalt.sql;

import java.util.List;

/** One statement, with its parameters. */
public record Command(String sql, List<Parameter> parameters) {
  public static Command of(String sql) {
    return new Command(sql, List.of());
  }

  /** Returns the size of the parameters that are strings. */
  long parameterBytes() {
    long bytes = 0;
    for (Parameter parameter : parameters) {
      bytes += parameter.value().length;
    }
    return bytes;
  }
}
