package basalt.sql.define;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.sql.access.Hints;
import basalt.sql.bind.Compilation;
import basalt.sql.bind.Context;
import basalt.sql.bind.TableBinder;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.catalog.TableDef;
import basalt.sql.expr.Columns;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Expr;
import basalt.sql.syntax.ParsedSql;
import basalt.sql.system.Listings;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import basalt.sql.value.Value;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What all changes to tables and views need.
 *
 * @param schema of names that have none
 */
record Editor(
    Database database, SqlCatalog catalog, String schema, List<Expr.Constant> parameters) {
  private static final int MAX_ATTEMPTS = 100;

  Admin admin() {
    return catalog.admin();
  }

  TableName name(List<String> parts) {
    return Names.table(parts, schema);
  }

  Context context(ParsedSql phrase) {
    return new Context(new Compilation(catalog, List.of(), Hints.NONE), phrase, schema);
  }

  /** Binds an expression of no row. Parameters become constants. */
  Expr bind(ParsedSql phrase) {
    Compilation compilation =
        new Compilation(catalog, parameters.stream().map(Expr::type).toList(), Hints.NONE);
    return withParameters(TableBinder.expression(new Context(compilation, phrase, schema)));
  }

  private Expr withParameters(Expr expression) {
    return expression instanceof Expr.Slot slot && slot.index() < parameters.size()
        ? parameters.get(slot.index())
        : expression.mapOperands(this::withParameters);
  }

  static Value valueOf(Expr constant) {
    return constant.compile(Environment.NONE).evaluate(Columns.NONE);
  }

  void requireNoTenant(String action) {
    if (!catalog.tenant().isEmpty()) {
      throw Refusal.TABLE_OF_TENANT.exception("A tenant's connection cannot %s.", action);
    }
  }

  /** Returns a table or view that the connection may change. */
  Relation own(TableName name) {
    Relation relation = catalog.get(name);
    if (!relation.owner().equals(catalog.tenant())) {
      throw Refusal.NOT_CHANGEABLE.exception(
          "%s is shared, so a tenant's connection cannot change it.", relation);
    }
    return relation;
  }

  /** Returns the value of an expression that is the same every time, as a column would hold it. */
  Value constant(ParsedSql phrase, ColumnDef column) {
    Expr expression = bind(phrase);
    if (!expression.isConstant()) {
      throw Refusal.CHANGING_DEFAULT.exception(
          "A value for column %s must be constant here, and %s is not.", column.name(), expression);
    }
    column.requireTakes(expression.type());
    return column.fit(valueOf(expression), expression.type());
  }

  /**
   * Returns whether a table or view of the name can be made, and refuses unless that is optional.
   */
  boolean isFree(TableName name, boolean ifNew) {
    boolean isTaken = Listings.has(name) || catalog.find(name).isPresent();
    if (isTaken && !ifNew) {
      throw SqlError.TABLE_EXISTS.exception(
          "A table or view %s exists already.", Names.print(name));
    }
    return !isTaken;
  }

  /**
   * Replaces the schema of the table that stores a relation, and returns the relation before that.
   */
  Relation change(TableName name, Function<Relation, TableSchema> change) {
    return change(() -> catalog.get(name), change, Relation::table);
  }

  /**
   * The master refuses a change that was worked out before another, and it is then worked out
   * again.
   */
  <T> T change(Supplier<T> read, Function<T, TableSchema> change, Function<T, Object> version) {
    for (int attempt = 1; ; attempt++) {
      T before = read.get();
      try {
        admin().modifyTable(change.apply(before));
        return before;
      } catch (BasaltException e) {
        if (attempt == MAX_ATTEMPTS
            || e.code() != ErrorCode.CONSTRAINT_VIOLATED
            || version.apply(read.get()).equals(version.apply(before))) {
          throw e;
        }
      }
    }
  }

  /**
   * Stores a definition, with any families that it needs. They take the options of the default one.
   */
  static TableSchema store(TableDef table, TableSchema schema) {
    if (table.allColumns().distinct().count() > TableDef.MAX_COLUMNS) {
      throw SqlError.LIMIT.exception(
          "A table and its views may have at most %d columns.", TableDef.MAX_COLUMNS);
    }
    Options options =
        schema.family(table.defaultFamily()).map(FamilySchema::options).orElse(Options.NONE);
    Stream<Bytes> used =
        table.allColumns().filter(column -> !column.isKey()).map(ColumnDef::family);
    TableSchema whole = schema;
    for (Bytes family : Stream.concat(Stream.of(table.defaultFamily()), used).distinct().toList()) {
      if (schema.family(family).isEmpty()) {
        if (table.origin() == TableDef.Origin.MAPPED_VIEW) {
          throw Refusal.NO_FAMILY.exception(
              "Table %s has no family %s.%s",
              Names.print(schema.name()),
              family.toText(),
              Names.hint(
                  family.toText(),
                  schema.families().stream().map(each -> each.name().toText()).toList()));
        }
        whole = whole.withFamily(new FamilySchema(family, options));
      }
    }
    return table.storeIn(whole);
  }
}
