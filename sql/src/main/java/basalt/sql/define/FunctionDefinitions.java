package basalt.sql.define;

import basalt.api.schema.SqlOption;
import basalt.api.schema.TableSchema;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.UserFunction;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Functions;
import basalt.sql.region.FunctionCall;
import basalt.sql.syntax.Statement;
import basalt.sql.value.Refusal;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import java.util.Collections;
import java.util.function.UnaryOperator;

/** CREATE FUNCTION and DROP FUNCTION. */
record FunctionDefinitions(Editor editor) {
  void create(Statement.CreateFunction statement) {
    editor.requireNoTenant("create a function");
    UserFunction function =
        new UserFunction(
            statement.name(),
            statement.arguments().stream().map(this::argument).toList(),
            statement.result(),
            statement.className(),
            statement.jar());
    if (Functions.has(function.name())) {
      throw Refusal.FUNCTION_EXISTS.exception("%s is built in.", function.name());
    }
    editor.catalog().ensureTable(UserFunction.TABLE, "0");
    FunctionCall.check(
        function.call(Collections.nCopies(function.arguments().size(), Expr.Constant.NULL)),
        editor.database());
    change(
        table -> {
          if (!statement.replaces() && UserFunction.find(function.name(), table).isPresent()) {
            throw Refusal.FUNCTION_EXISTS.exception("Function %s exists already.", function.name());
          }
          return function.storeIn(table);
        });
  }

  private UserFunction.Argument argument(Statement.ColumnSpec spec) {
    ColumnDef column = ColumnDef.computed(ResultColumn.of(spec.name().get(0), spec.type()));
    return new UserFunction.Argument(
        spec.type(), spec.fallback().map(phrase -> editor.constant(phrase, column)));
  }

  void drop(Statement.DropFunction statement) {
    editor.requireNoTenant("drop a function");
    if (editor
        .admin()
        .findTable(UserFunction.TABLE)
        .flatMap(table -> UserFunction.find(statement.name(), table.schema()))
        .isPresent()) {
      change(table -> UserFunction.remove(statement.name(), table));
    } else if (!statement.ifExists()) {
      throw SqlError.NO_FUNCTION.exception(
          "There is no user-defined function %s.", statement.name());
    }
  }

  private void change(UnaryOperator<TableSchema> change) {
    editor.change(() -> editor.admin().table(UserFunction.TABLE).schema(), change, SqlOption::of);
  }
}
