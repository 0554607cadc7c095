package basalt.sql.bind;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.sql.catalog.IndexDef;
import basalt.sql.syntax.ParsedSql;
import basalt.sql.system.CreateStatements;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads an index as the table that it is in Phoenix: its table's rows, in its order. */
final class IndexTables {
  private IndexTables() {}

  static Optional<Query> find(TableName name, Compilation compilation) {
    return IndexDef.find(name, compilation.catalog)
        .map(
            index ->
                QueryBinder.part(new Context(compilation, ParsedSql.query(queryOf(index)), "")));
  }

  private static String queryOf(IndexDef index) {
    List<IndexDef.Part> key = index.keyAsTable();
    Stream<IndexDef.Part> covered =
        index.covered().stream().map(column -> new IndexDef.Part(column, false, false));
    return "SELECT %s FROM %s ORDER BY %s"
        .formatted(
            Stream.concat(key.stream(), covered)
                .map(
                    part ->
                        (part.isComputed()
                                ? part.column().name()
                                : CreateStatements.nameOf(part.column(), Bytes.EMPTY))
                            + " "
                            + ParsedSql.quote(IndexDef.labelOf(part.column())))
                .collect(Collectors.joining(", ")),
            CreateStatements.nameOf(index.relation().name()),
            IntStream.range(0, key.size())
                .mapToObj(i -> (i + 1) + (key.get(i).descending() ? " DESC" : ""))
                .collect(Collectors.joining(", ")));
  }
}
