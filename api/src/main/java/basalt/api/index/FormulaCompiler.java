package basalt.api.index;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Row;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Knows SQL's expressions. It is found by {@link ServiceLoader}. */
public interface FormulaCompiler {
  /** Computes a part of an index. Safe for many threads. */
  interface Compiled {
    /** Takes a row with the cells of the inputs that it has. Returns null for a missing value. */
    @Nullable Bytes valueIn(Row row);
  }

  Compiled compile(Bytes formula);

  static FormulaCompiler find() {
    return ServiceLoader.load(FormulaCompiler.class, FormulaCompiler.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.UNSUPPORTED.exception(
                    "An index of an expression needs basalt-sql on the class path."));
  }
}
