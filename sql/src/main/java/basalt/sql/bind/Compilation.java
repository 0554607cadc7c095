package basalt.sql.bind;

import basalt.api.TableName;
import basalt.api.schema.TableSchema;
import basalt.sql.access.Hints;
import basalt.sql.access.TableSource;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.catalog.UserFunction;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Portable;
import basalt.sql.plan.Planner;
import basalt.sql.plan.Statistics;
import basalt.sql.sequence.SequenceValue;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Zones;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What the parts of one statement share while it is planned. */
public final class Compilation {
  /** Views, WITH and BETWEEN repeat their parts, so a short statement can mean a vast one. */
  private static final long MAX_NODES = 2_000_000;

  private static final int MAX_TABLES = 1000;

  final SqlCatalog catalog;
  final Planner planner;
  private final Parameters parameters;
  private final Map<TableName, Relation> relations = new LinkedHashMap<>();
  private final List<TableSchema> others = new ArrayList<>();
  private final Hints hints;
  private final Zones zones;
  private final Map<TableName, List<Expr>> advanced = new HashMap<>();
  private boolean usesSequences;
  private boolean repeatsReads;
  private int slots;
  private int subqueries;
  private int tables;
  private int depth;
  private long nodes;

  /** The slots are the parameters, then the statement's time, then those of subqueries. */
  public Compilation(SqlCatalog catalog, List<SqlType> parameters, Hints hints) {
    this(catalog, new Statistics(catalog, null), parameters, hints, Zones.UTC);
  }

  public Compilation(
      SqlCatalog catalog,
      Statistics statistics,
      List<SqlType> parameters,
      Hints hints,
      Zones zones) {
    this.catalog = catalog;
    this.zones = zones;
    this.planner = new Planner(statistics);
    this.parameters = new Parameters(parameters);
    this.hints = hints;
    this.slots = parameters.size() + 1;
  }

  public SqlCatalog catalog() {
    return catalog;
  }

  Zones zones() {
    return zones;
  }

  public Planner planner() {
    return planner;
  }

  public Relation relation(TableName name) {
    return find(name).orElseThrow(() -> catalog.missing(name));
  }

  Optional<Relation> find(TableName name) {
    return Optional.ofNullable(
        relations.computeIfAbsent(name, any -> catalog.find(name).orElse(null)));
  }

  /** Returns the tables and views that the statement names, in order. */
  public List<Relation> relations() {
    return List.copyOf(relations.values());
  }

  Optional<UserFunction> function(String name) {
    Optional<TableSchema> table = catalog.current(UserFunction.TABLE);
    table.ifPresent(others::add);
    return table.flatMap(found -> UserFunction.find(name, found));
  }

  /** Returns the schemas on which a plan depends. */
  public List<TableSchema> schemas() {
    return Stream.concat(relations.values().stream().map(Relation::schema), others.stream())
        .distinct()
        .toList();
  }

  TableSource source(Relation relation) {
    if (++tables > MAX_TABLES) {
      throw SqlError.LIMIT.exception(
          "The statement reads tables over %d times, counting its views and WITH queries at each"
              + " use.",
          MAX_TABLES);
    }
    return new TableSource(relation, hints);
  }

  /** Whether one run of the statement opens a table at most once. */
  public boolean readsOnce() {
    return tables <= 1 && subqueries == 0 && !repeatsReads;
  }

  void expectRepeatedReads() {
    repeatsReads = true;
  }

  public int slotCount() {
    return slots;
  }

  /** Returns the sequences of which the statement takes next values, and how many it asks for. */
  public Map<TableName, List<Expr>> advanced() {
    return advanced;
  }

  public boolean usesSequences() {
    return usesSequences;
  }

  void advance(TableName sequence, Expr count) {
    advanced.computeIfAbsent(sequence, any -> new ArrayList<>()).add(count);
  }

  Expr sequence(TableName name, boolean isNext) {
    usesSequences = true;
    return new SequenceValue(name, isNext);
  }

  public Parameters parameters() {
    return parameters;
  }

  public Expr now(SqlType type) {
    return new Expr.Slot(parameters.count(), type, "NOW()", false);
  }

  Expr.Slot slotFor(Expr outer) {
    return new Expr.Slot(slots++, outer.type(), outer.toString(), true);
  }

  int nextSubquery() {
    return ++subqueries;
  }

  public long spent() {
    return nodes;
  }

  /** Counts columns and operators, and refuses a statement that has too many. */
  void spend(long more) {
    nodes += more;
    if (nodes > MAX_NODES) {
      throw SqlError.LIMIT.exception(
          "The statement has over %d columns and operators, once it is written out in full.",
          MAX_NODES);
    }
  }

  /** Counts one more copy of an expression, for each of so many. */
  void repeat(Expr expression, long copies) {
    expression.contains(
        node -> {
          spend(copies);
          return false;
        });
  }

  /** Does work that is so many levels further down. */
  <T> T nested(int levels, Supplier<T> work) {
    depth += levels;
    if (depth > Portable.MAX_DEPTH) {
      throw SqlError.LIMIT.exception(
          "The statement is nested too deeply. Operators, joins and queries may stand %d deep.",
          Portable.MAX_DEPTH);
    }
    spend(levels);
    T result = work.get();
    depth -= levels;
    return result;
  }
}
