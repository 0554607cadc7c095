package basalt.sql.define;

import basalt.api.Database;
import basalt.api.admin.Namespace;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.expr.Expr;
import basalt.sql.sequence.SequenceName;
import basalt.sql.sequence.Sequences;
import basalt.sql.syntax.ParsedSql;
import basalt.sql.syntax.Statement;
import basalt.sql.value.DataType;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlIdentifier;

/** Carries out one change to the catalog. */
public final class Definitions {
  private final Editor editor;
  private final SqlCatalog catalog;
  private final Sequences sequences;

  /** Takes the schema of names that have none, and the values of the statement's parameters. */
  public Definitions(
      Database database,
      SqlCatalog catalog,
      Sequences sequences,
      String schema,
      List<Expr.Constant> parameters) {
    this.editor = new Editor(database, catalog, schema, parameters);
    this.catalog = catalog;
    this.sequences = sequences;
  }

  public void run(Statement.Definition statement) {

    if (statement instanceof Statement.CreateTable create) {
      new TableCreation(editor).create(create);
    } else if (statement instanceof Statement.CreateView create) {
      new ViewCreation(editor).create(create);
    } else if (statement instanceof Statement.ReplaceView replace) {
      new ViewCreation(editor).replace(replace.view());
    } else if (statement instanceof Statement.Alter alter) {
      new Alteration(editor, alter).run();
    } else if (statement instanceof Statement.Drop drop) {
      new Dropping(editor).drop(drop);
    } else if (statement instanceof Statement.CreateIndex create) {
      new Indexes(editor).create(create);
    } else if (statement instanceof Statement.DropIndex drop) {
      new Indexes(editor).drop(drop);
    } else if (statement instanceof Statement.Refresh refresh) {
      new Indexes(editor).await(refresh);
    } else if (statement instanceof Statement.CreateFunction create) {
      new FunctionDefinitions(editor).create(create);
    } else if (statement instanceof Statement.DropFunction drop) {
      new FunctionDefinitions(editor).drop(drop);
    } else if (statement instanceof Statement.CreateCdc create) {
      new CdcDefinitions(editor).create(create);
    } else if (statement instanceof Statement.DropCdc drop) {
      new CdcDefinitions(editor).drop(drop);
    } else {
      changeSequenceOrSchema(statement);
    }
    catalog.awaitLeases();
  }

  private void changeSequenceOrSchema(Statement.Definition statement) {
    if (statement instanceof Statement.CreateSequence create) {
      SequenceName name = sequence(create.name());
      Map<String, Long> numbers = valuesOf(create.numbers());
      catalog.ensureSchema(name.name().namespace());
      if (!sequences.create(name, numbers, create.cycles()) && !create.ifNew()) {
        throw SqlError.SEQUENCE_EXISTS.exception("Sequence %s exists already.", name);
      }
    } else if (statement instanceof Statement.AlterSequence alter) {
      sequences.alter(sequence(alter.name()), valuesOf(alter.numbers()), alter.cycles());
    } else if (statement instanceof Statement.DropSequence drop) {
      SequenceName name = sequence(drop.name());
      if (!sequences.drop(name) && !drop.ifExists()) {
        throw Sequences.missing(name);
      }
    } else if (statement instanceof Statement.CreateSchema create) {
      if (!catalog.ensureSchema(Names.namespace(create.name())) && !create.ifNew()) {
        throw Refusal.SCHEMA_EXISTS.exception("Schema %s exists already.", create.name());
      }
    } else if (statement instanceof Statement.AlterSchema alter) {
      editor.requireNoTenant("change a schema");
      Namespace namespace = catalog.requireSchema(alter.name());
      SortedMap<String, String> configuration = new TreeMap<>(namespace.configuration());
      alter
          .options()
          .forEach(option -> configuration.put(String.join(".", option.name()), option.value()));
      catalog.admin().modifyNamespace(new Namespace(namespace.name(), configuration));
    } else {
      dropSchema((Statement.DropSchema) statement);
    }
  }

  private SequenceName sequence(List<String> name) {
    return new SequenceName(editor.name(name), catalog.tenant());
  }

  private Map<String, Long> valuesOf(Map<String, ParsedSql> numbers) {
    Map<String, Long> values = new HashMap<>();
    numbers.forEach(
        (keyword, phrase) -> {
          Expr number =
              phrase.node() instanceof SqlIdentifier name
                  ? Expr.of(name.toString())
                  : editor.bind(phrase);
          if (!number.isConstant() || number.type().family() != DataType.Family.INTEGER) {
            Refusal refusal =
                switch (keyword) {
                  case "START" -> Refusal.START_NOT_CONSTANT;
                  case "INCREMENT" -> Refusal.INCREMENT_NOT_CONSTANT;
                  case "MINVALUE" -> Refusal.MIN_NOT_CONSTANT;
                  case "MAXVALUE" -> Refusal.MAX_NOT_CONSTANT;
                  default -> Refusal.BAD_CACHE;
                };
            throw refusal.exception("%s takes a whole number, not %s.", keyword, number);
          }
          values.put(keyword, Editor.valueOf(number).number);
        });
    return values;
  }

  private void dropSchema(Statement.DropSchema drop) {
    editor.requireNoTenant("drop a schema");
    if (drop.ifExists() && catalog.findSchema(drop.name()).isEmpty()) {
      return;
    }
    String namespace = catalog.requireSchema(drop.name()).name();
    if (catalog.allListed().stream()
            .anyMatch(relation -> relation.name().namespace().equals(namespace))
        || sequences.all().keySet().stream()
            .anyMatch(sequence -> sequence.name().namespace().equals(namespace))) {
      throw Refusal.SCHEMA_IN_USE.exception(
          "Schema %s still has tables, views or sequences. Drop them first.", drop.name());
    }
    catalog.admin().deleteNamespace(namespace);
  }
}
