package basalt.sql.bind;

import basalt.sql.syntax.ParsedSql;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Where a query stands.
 *
 * @param phrase the text that its nodes come from
 * @param schema in which names of tables are looked up
 * @param named the queries that WITH has named so far
 * @param outer its way to the columns of enclosing queries
 */
public record Context(
    Compilation compilation,
    ParsedSql phrase,
    String schema,
    @Nullable Named named,
    @Nullable Correlation outer) {
  /**
   * A query that WITH names, and where that stands.
   *
   * @param within set for the name of a recursive query in that query itself
   */
  record Named(
      String name,
      List<String> columns,
      SqlNode query,
      Context context,
      boolean isRecursive,
      @Nullable Recursion within) {}

  public Context(Compilation compilation, ParsedSql phrase, String schema) {
    this(compilation, phrase, schema, null, null);
  }

  Context naming(Named query) {
    return new Context(compilation, phrase, schema, query, outer);
  }

  Context within(@Nullable Correlation correlation) {
    return new Context(compilation, phrase, schema, named, correlation);
  }

  Optional<Named> find(String name) {
    Named candidate = named;
    while (candidate != null && !candidate.name().equals(name)) {
      candidate = candidate.context().named();
    }
    return Optional.ofNullable(candidate);
  }
}
