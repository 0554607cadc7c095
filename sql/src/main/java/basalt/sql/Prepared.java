package basalt.sql;

import basalt.api.TableName;
import basalt.api.schema.TableSchema;
import basalt.runtime.Clock;
import basalt.sql.access.Hints;
import basalt.sql.bind.Compilation;
import basalt.sql.bind.Context;
import basalt.sql.bind.Query;
import basalt.sql.bind.QueryBinder;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.exec.Execution;
import basalt.sql.exec.Explanation;
import basalt.sql.exec.GivenRows;
import basalt.sql.exec.Plan;
import basalt.sql.exec.ValuesPlan;
import basalt.sql.expr.Expr;
import basalt.sql.plan.Statistics;
import basalt.sql.syntax.Statement;
import basalt.sql.syntax.StatementParser;
import basalt.sql.syntax.Tokens;
import basalt.sql.system.CreateStatements;
import basalt.sql.value.DataType;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Zones;
import basalt.sql.write.Delete;
import basalt.sql.write.Update;
import basalt.sql.write.Upsert;
import basalt.sql.write.WritePlan;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A statement, planned for parameters of some types. Many sessions may run one at once.
 *
 * @param tables as the plan knows them
 * @param suggested the parameters' types, with those that their places suggest for NULL
 * @param advanced the sequences of which it takes next values, and how many
 * @param readsOnce whether a run opens a table at most once
 * @param needsTransaction whether it needs a full one, whatever the isolation
 * @param plannedNanos when it was planned, if that was by the sizes of tables
 * @param weight about how many objects it holds
 */
record Prepared(
    Action action,
    List<SqlType> parameters,
    List<SqlType> suggested,
    int slots,
    List<TableSchema> tables,
    boolean usesSequences,
    Map<TableName, List<Expr>> advanced,
    boolean readsOnce,
    boolean needsTransaction,
    OptionalLong plannedNanos,
    int weight) {
  private static final long SIZES_LIFE_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** What running it does. */
  sealed interface Action {}

  /** A query, which without a source has one row. */
  record Read(Plan plan, List<ResultColumn> columns, boolean hasSource) implements Action {}

  record Write(WritePlan change, boolean readsTables) implements Action {
    Write(WritePlan change) {
      this(change, !(change.source() instanceof ValuesPlan values && values.readsNothing()));
    }
  }

  /** A statement that has no plan. */
  record Direct(Statement statement) implements Action {}

  static Prepared of(
      String sql,
      String schema,
      List<SqlType> parameters,
      SqlCatalog catalog,
      Statistics statistics,
      Zones zones) {
    Tokens tokens = new Tokens(sql);
    Statement statement = StatementParser.parse(tokens);
    if (tokens.parameterCount() != parameters.size()) {
      throw SqlError.PARAMETER.exception(
          "The statement has %d parameters, and %d are given.",
          tokens.parameterCount(), parameters.size());
    }
    Compilation compilation =
        new Compilation(catalog, statistics, parameters, new Hints(tokens.hints()), zones);
    Action action = plan(statement, compilation, schema);
    return new Prepared(
        action,
        parameters,
        compilation.parameters().types(),
        compilation.slotCount(),
        compilation.schemas(),
        compilation.usesSequences(),
        compilation.advanced(),
        compilation.readsOnce(),
        needsTransaction(statement, compilation),
        compilation.planner().usedSizes()
            ? OptionalLong.of(catalog.runtime().clock().nanos())
            : OptionalLong.empty(),
        sql.length() + (int) compilation.spent());
  }

  /** Phoenix has none of these statements, so no program relies on their rows staying unseen. */
  private static boolean needsTransaction(Statement statement, Compilation compilation) {
    return statement instanceof Statement.Update
        || (statement instanceof Statement.Upsert upsert && upsert.isInsert())
        || (statement instanceof Statement.Query query && query.isForUpdate())
        || (!(statement instanceof Statement.Explain)
            && compilation.relations().stream().anyMatch(Relation::isTransactional));
  }

  private static Action plan(Statement statement, Compilation compilation, String schema) {
    if (statement instanceof Statement.Query query) {
      Context context = new Context(compilation, query.query(), schema);
      Query bound =
          query
              .after()
              .map(offset -> QueryBinder.after(offset, context))
              .orElseGet(() -> QueryBinder.result(context));
      return new Read(
          compilation.planner().plan(bound.rows(), bound.columns().size()),
          bound.columns(),
          query.query().tokens().mentions("FROM"));
    }
    if (statement instanceof Statement.ShowCreate show) {
      TableName name = Names.table(show.name(), schema);
      SqlCatalog catalog = compilation.catalog();
      return lines("CREATE STATEMENT", execution -> Stream.of(CreateStatements.of(name, catalog)));
    }
    if (statement instanceof Statement.Upsert upsert) {
      return new Write(new Upsert(upsert, compilation, schema));
    }
    if (statement instanceof Statement.Update update) {
      return new Write(Update.of(update, compilation, schema));
    }
    if (statement instanceof Statement.Delete delete) {
      return new Write(Delete.of(delete, compilation, schema));
    }
    return statement instanceof Statement.Explain explain
        ? explain(plan(explain.statement(), compilation, schema), explain.runs(), compilation)
        : new Direct(statement);
  }

  private static Read explain(Action action, boolean runs, Compilation compilation) {
    if (runs) {
      if (!(action instanceof Read read)) {
        throw SqlError.UNSUPPORTED.exception(
            "EXPLAIN ANALYZE runs its statement, so it takes only a query.");
      }
      Clock clock = compilation.catalog().runtime().clock();
      return lines(
          "PLAN", execution -> Explanation.measured(read.plan(), execution, clock).stream());
    }
    if (action instanceof Direct) {
      throw SqlError.UNSUPPORTED.exception(
          "EXPLAIN takes a query, or a statement that changes rows.");
    }
    Function<Execution, Stream<String>> lines =
        execution ->
            action instanceof Write write
                ? Stream.concat(
                    Stream.of(write.change().toString()),
                    Explanation.of(write.change().source(), execution).stream()
                        .map(line -> "    " + line))
                : Explanation.of(((Read) action).plan(), execution).stream();
    return lines("PLAN", lines);
  }

  private static Read lines(String label, Function<Execution, Stream<String>> lines) {
    return new Read(
        new GivenRows(
            1,
            execution ->
                new ValuesPlan(
                        1, lines.apply(execution).map(line -> List.of(Expr.of(line))).toList())
                    .open(execution)),
        List.of(ResultColumn.of(label, SqlType.VARCHAR)),
        false);
  }

  /** NULL goes with a parameter of any type. */
  boolean takes(List<Parameter> values) {
    for (int i = 0; i < Math.min(values.size(), parameters.size()); i++) {
      if (values.get(i).type() != DataType.NULL
          && values.get(i).type() != parameters.get(i).base()) {
        return false;
      }
    }
    return values.size() == parameters.size();
  }

  boolean isCurrent(SqlCatalog catalog) {
    for (TableSchema table : tables) {
      if (!catalog.isCurrent(table)) {
        return false;
      }
    }
    return plannedNanos.isEmpty()
        || catalog.runtime().clock().nanos() - plannedNanos.getAsLong() < SIZES_LIFE_NANOS;
  }
}
