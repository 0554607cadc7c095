package basalt.sql.bind;

import basalt.api.TableName;
import basalt.sql.access.Hints;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.exec.GivenRows;
import basalt.sql.exec.Plan;
import basalt.sql.syntax.ParsedSql;
import basalt.sql.system.Listing;
import basalt.sql.system.Listings;
import basalt.sql.value.SqlFailure;
import java.util.List;
import java.util.Optional;

/** Binds the tables of the schema SYSTEM. */
final class SystemTables {

  private SystemTables() {}

  static Optional<Query> find(TableName name, Compilation compilation) {
    return Listings.find(name)
        .map(listing -> read(listing, compilation))
        .or(
            () ->
                Listings.queryOf(name)
                    .map(
                        query ->
                            QueryBinder.part(
                                new Context(compilation, ParsedSql.query(query), ""))));
  }

  private static Query read(Listing listing, Compilation compilation) {
    SqlCatalog catalog = compilation.catalog;
    Plan plan =
        new GivenRows(
            listing.columns().size(),
            execution ->
                listing.open(
                    new Listing.Source(
                        catalog,
                        execution.view().database(),
                        relation -> columnsOf(relation, catalog))));
    return Query.given(plan, listing.columns(), compilation);
  }

  /** A view whose tables have gone has none. */
  private static List<ColumnDef> columnsOf(Relation relation, SqlCatalog catalog) {
    if (relation.query().isEmpty()) {
      return relation.visibleColumns();
    }
    try {
      return TableBinder.columns(
              relation, new Compilation(catalog.of(relation.tenant()), List.of(), Hints.NONE))
          .stream()
          .map(ColumnDef::computed)
          .toList();
    } catch (SqlFailure e) {
      return List.of();
    }
  }
}
