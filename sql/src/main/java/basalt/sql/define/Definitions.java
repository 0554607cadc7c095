package basalt.sql.define;

import basalt.api.Database;
import basalt.api.TableName;
import basalt.api.admin.Namespace;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.sequence.Sequences;
import basalt.sql.syntax.Statement;
import basalt.sql.value.SqlError;
import java.util.SortedMap;
import java.util.TreeMap;

/** Carries out one change to the catalog. */
public final class Definitions {
  private final Database database;
  private final SqlCatalog catalog;
  private final Sequences sequences;
  private final String schema;

  /** Takes the schema of names that have none. */
  public Definitions(Database database, SqlCatalog catalog, Sequences sequences, String schema) {
    this.database = database;
    this.catalog = catalog;
    this.sequences = sequences;
    this.schema = schema;
  }

  public void run(Statement.Definition statement) {
    Editor editor = new Editor(database, catalog, schema);
    if (statement instanceof Statement.CreateTable create) {
      new TableCreation(editor).create(create);
    } else if (statement instanceof Statement.CreateView create) {
      new ViewCreation(editor).create(create);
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
    } else {
      changeSequenceOrSchema(statement);
    }
    catalog.awaitLeases();
  }

  private void changeSequenceOrSchema(Statement.Definition statement) {
    if (statement instanceof Statement.CreateSequence create) {
      TableName name = Names.table(create.name(), schema);
      catalog.ensureSchema(name.namespace());
      if (!sequences.create(name, create.numbers(), create.cycles()) && !create.ifNew()) {
        throw SqlError.SEQUENCE_EXISTS.exception("Sequence %s exists already.", Names.print(name));
      }
    } else if (statement instanceof Statement.AlterSequence alter) {
      sequences.alter(Names.table(alter.name(), schema), alter.numbers(), alter.cycles());
    } else if (statement instanceof Statement.DropSequence drop) {
      TableName name = Names.table(drop.name(), schema);
      if (!sequences.drop(name) && !drop.ifExists()) {
        throw Sequences.missing(name);
      }
    } else if (statement instanceof Statement.CreateSchema create) {
      if (!catalog.ensureSchema(Names.namespace(create.name())) && !create.ifNew()) {
        throw SqlError.SCHEMA.exception("Schema %s exists already.", create.name());
      }
    } else if (statement instanceof Statement.AlterSchema alter) {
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

  private void dropSchema(Statement.DropSchema drop) {
    if (drop.ifExists() && catalog.findSchema(drop.name()).isEmpty()) {
      return;
    }
    String namespace = catalog.requireSchema(drop.name()).name();
    if (catalog.all().stream().anyMatch(relation -> relation.name().namespace().equals(namespace))
        || sequences.hasAnyIn(namespace)) {
      throw SqlError.SCHEMA.exception(
          "Schema %s still has tables, views or sequences. Drop them first.", drop.name());
    }
    catalog.admin().deleteNamespace(namespace);
  }
}
