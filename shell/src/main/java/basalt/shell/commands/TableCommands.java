package basalt.shell.commands;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.TableStatus;
import basalt.api.filter.NamePattern;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptValue;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Creating, changing, listing and dropping tables. */
final class TableCommands {
  private TableCommands() {}

  static void addTo(Commands commands) {
    commands.add("create", TableCommands::create);
    commands.addAction("alter", call -> alter(call, true));
    commands.addAction("alter_async", call -> alter(call, false));
    commands.addAction("alter_status", call -> showAlterStatus(call, call.lastTableName()));
    commands.add("describe", Description::show);
    commands.add("desc", Description::show);
    commands.add("list", TableCommands::list);
    commands.add("exists", TableCommands::exists);
    commands.add(
        "get_table",
        call -> new ScriptValue.TableReference(call.admin().table(call.lastTableName()).name()));
    commands.add(
        "is_enabled", call -> call.answer(call.admin().table(call.lastTableName()).enabled()));
    commands.add(
        "is_disabled", call -> call.answer(!call.admin().table(call.lastTableName()).enabled()));
    commands.addAction("enable", call -> setEnabled(call.admin(), call.lastTableName(), true));
    commands.addAction("disable", call -> setEnabled(call.admin(), call.lastTableName(), false));
    commands.addAction("drop", call -> call.admin().deleteTable(call.lastTableName()));
    commands.addAction(
        "enable_all",
        call -> forAll(call, "Enable", "enabled", name -> setEnabled(call.admin(), name, true)));
    commands.addAction(
        "disable_all",
        call -> forAll(call, "Disable", "disabled", name -> setEnabled(call.admin(), name, false)));
    commands.addAction(
        "drop_all", call -> forAll(call, "Drop", "dropped", call.admin()::deleteTable));
    commands.addAction("truncate", call -> truncate(call, false));
    commands.addAction("truncate_preserve", call -> truncate(call, true));
    commands.addAction("clone_table_schema", TableCommands::cloneSchema);
    commands.add("get_splits", TableCommands::showSplits);
  }

  private static ScriptValue create(Invocation call) {
    SchemaEditor editor =
        new SchemaEditor(new TableSchema(call.tableName(), List.of(), Options.NONE), true);
    call.rest().forEach(editor::apply);
    call.admin().createTable(editor.schema(), editor.splitKeys());
    call.out().line("Created table " + editor.schema().name());
    return new ScriptValue.TableReference(editor.schema().name());
  }

  private static void alter(Invocation call, boolean reports) {
    SchemaEditor editor = new SchemaEditor(call.admin().table(call.tableName()).schema(), false);
    call.next("a family or an option").flatten().forEach(editor::apply);
    call.rest().forEach(editor::apply);
    call.admin().modifyTable(editor.schema());
    if (reports) {
      call.out().line("Updating all regions with the new schema...");
      showAlterStatus(call, editor.schema().name());
    }
  }

  private static void showAlterStatus(Invocation call, TableName table) {
    int regions = call.admin().regions(table).size();
    call.out().line(regions + "/" + regions + " regions updated.");
    call.out().line("Done.");
  }

  private static ScriptValue list(Invocation call) {
    Predicate<String> pattern = call.pattern();
    call.end();
    return call.listing(
        "TABLE", matching(call.admin(), pattern).stream().map(TableName::toString).toList());
  }

  private static List<TableName> matching(Admin admin, Predicate<String> pattern) {
    return admin.tables().stream()
        .map(TableStatus::name)
        .filter(name -> !name.namespace().equals(TableName.SYSTEM_NAMESPACE))
        .filter(
            name ->
                pattern.test(name.toString())
                    || pattern.test(name.namespace() + ":" + name.qualifier()))
        .toList();
  }

  private static ScriptValue exists(Invocation call) {
    TableName name = call.lastTableName();
    boolean exists = call.admin().findTable(name).isPresent();
    call.out().line("Table " + name + (exists ? " does exist" : " does not exist"));
    return ScriptValue.of(exists);
  }

  private static void setEnabled(Admin admin, TableName name, boolean enabled) {
    if (admin.table(name).enabled() == enabled) {
      return;
    }
    if (enabled) {
      admin.enableTable(name);
    } else {
      admin.disableTable(name);
    }
  }

  private static void forAll(
      Invocation call, String verb, String pastTense, Consumer<TableName> action) {
    String regex = call.last("a regular expression").text();
    List<TableName> tables = matching(call.admin(), NamePattern.compile(regex));
    tables.forEach(name -> call.out().line(name.toString()));
    if (tables.isEmpty()) {
      call.out().line("No tables matched the regex " + regex);
    } else if (call.session().confirm(verb + " the above " + tables.size() + " tables")) {
      tables.forEach(action);
      call.out().line(tables.size() + " tables successfully " + pastTense);
    }
  }

  private static void truncate(Invocation call, boolean keepSplits) {
    TableName name = call.admin().table(call.lastTableName()).name();
    call.out().line("Truncating '" + name + "' table (it may take a while):");
    call.out().line("Disabling table...");
    setEnabled(call.admin(), name, false);
    call.out().line("Truncating table...");
    call.admin().truncateTable(name, keepSplits);
  }

  private static void cloneSchema(Invocation call) {
    TableSchema source = call.admin().table(call.tableName()).schema();
    TableName name = call.tableName();
    boolean keepSplits = call.optional().map(Argument::flag).orElse(true);
    call.end();
    call.admin()
        .createTable(
            new TableSchema(name, source.families(), source.options()),
            keepSplits ? call.admin().splitKeys(source.name()) : List.of());
  }

  private static ScriptValue showSplits(Invocation call) {
    List<String> keys =
        call.admin().splitKeys(call.lastTableName()).stream().map(Bytes::toString).toList();
    call.out().line("Total number of splits = " + (keys.size() + 1));
    keys.forEach(call.out()::line);
    return ScriptValue.ofTexts(keys);
  }
}
