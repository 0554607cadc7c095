package basalt.sql.access;

import basalt.api.Bytes;
import basalt.api.index.IndexSchema;
import basalt.api.index.IndexStatus;
import basalt.api.schema.CoprocessorSpec;
import basalt.api.schema.SqlOption;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Formula;
import basalt.sql.catalog.Relation;
import basalt.sql.exec.Execution;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Portable;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table or view as one statement reads it, with all that can be worked out in advance. */
public final class TableSource {
  /** A lookup costs as much as a scan of this many rows that are cached as columns. */
  private static final int ROWS_PER_LOOKUP = 1000;

  private static final int MIN_LOOKUPS = 256;
  private static final int MAX_LOOKUPS = 50_000;

  final Relation relation;
  final List<IndexSchema> indexes;
  final Hints hints;
  final boolean hasLongerKeys;

  /** Of the key's fields among the columns. */
  final int[] keyPositions;

  /** The expressions that indexes have. Constraints know them by positions after the raw key's. */
  private final Map<Expr, Integer> positionsOfFormulas = new HashMap<>();

  private final Map<IndexSchema.Source, Integer> positionsOfParts = new HashMap<>();
  private final List<ColumnDef> formulas = new ArrayList<>();

  private final List<Expr.Column> columns;
  private final BitSet searchable = new BitSet();
  private final BitSet leading = new BitSet();
  private volatile @Nullable Boolean observed;
  private volatile int mostLookups = MIN_LOOKUPS;

  /** A plan has one read of each source, as a rule. */
  private volatile Map.@Nullable Entry<TableRead, Optional<KeyLookup>> lookup;

  public TableSource(Relation relation, Hints hints) {
    this.relation = relation;
    columns = columnsOf(relation);
    this.hints = hints;
    hasLongerKeys = relation.hasLongerKeys();
    this.indexes =
        IndexStatus.of(relation.schema()).stream()
            .filter(status -> status.ready() && hints.allowsIndexes())
            .map(IndexStatus::schema)
            .toList();
    keyPositions = relation.key().fields().stream().mapToInt(relation.columns()::indexOf).toArray();
    indexes.forEach(index -> index.parts().forEach(part -> addPart(part.source())));
    addSearchable(Arrays.stream(keyPositions).boxed().toList());
    indexes.forEach(
        index ->
            addSearchable(index.parts().stream().map(part -> positionOf(part.source())).toList()));
  }

  private void addPart(IndexSchema.Source source) {
    if (!(source instanceof IndexSchema.Computed computed)) {
      positionsOfParts.put(source, relation.columnOf(source));
    } else {
      Formula formula = Formula.unpack(computed.formula());
      formula
          .in(relation)
          .map(value -> Portable.fold(value, Environment.NONE))
          .ifPresent(
              value -> {
                positionsOfParts.put(
                    source,
                    positionsOfFormulas.computeIfAbsent(
                        value,
                        any -> {
                          formulas.add(formula.asColumn(computed.text()));
                          return relation.columns().size() + formulas.size();
                        }));
              });
    }
  }

  /** Returns the position of what a part of an index is of, or -1. */
  int positionOf(IndexSchema.Source source) {
    return positionsOfParts.getOrDefault(source, -1);
  }

  ColumnDef columnAt(int position) {
    int count = relation.columns().size();
    return position < count ? relation.columns().get(position) : formulas.get(position - count - 1);
  }

  /** Puts columns in the place of the expressions that indexes have. */
  Expr withFormulas(Expr folded) {
    if (formulas.isEmpty()) {
      return folded;
    }
    Integer position =
        positionsOfFormulas.get(folded.mapColumns(column -> columns.get(column.index())));
    return position == null
        ? folded.mapOperands(this::withFormulas)
        : new Expr.Column(position, folded.type(), "");
  }

  /** Returns the condition that keeps a tenant to its own rows. It is tested before any other. */
  Expr restriction() {
    return relation
        .tenantColumn()
        .map(
            column ->
                Comparing.EQUAL.of(
                    columns().get(keyPositions[0]),
                    new Expr.Constant(relation.tenantValue(), column.type())))
        .orElse(Expr.Constant.TRUE);
  }

  private void addSearchable(List<Integer> positions) {
    for (int position : positions) {
      if (position >= 0 && hints.allowsPushdown() && hasOneForm(columnAt(position))) {
        searchable.set(position);
        if (position
            == positions.get(
                Math.min(positions.size() - 1, relation.tenantColumn().isPresent() ? 1 : 0))) {
          leading.set(position);
        }
      }
    }
  }

  /** Other clients write TRUE as any byte but zero, and do not pad their cells. */
  private boolean hasOneForm(ColumnDef column) {
    DataType type = column.type().base();
    if (type.isArray()) {
      return false;
    }
    return !relation.table().isMapped()
        || (type != DataType.BOOLEAN
            && (column.isKey() || (type != DataType.CHAR && type != DataType.BINARY)));
  }

  boolean isHinted(IndexSchema index) {
    return hints.names(index.name())
        || relation.views().stream()
            .flatMap(view -> view.indexes().entrySet().stream())
            .anyMatch(link -> link.getValue().equals(index.name()) && hints.names(link.getKey()));
  }

  public Relation relation() {
    return relation;
  }

  /** Returns the table's columns, and then its raw row key. */
  public List<Expr.Column> columns() {
    return columns;
  }

  private static List<Expr.Column> columnsOf(Relation relation) {
    List<Expr.Column> columns = new ArrayList<>();
    relation
        .columns()
        .forEach(
            column -> columns.add(new Expr.Column(columns.size(), column.type(), column.name())));
    columns.add(new Expr.Column(columns.size(), SqlType.VARBINARY, "key"));
    return List.copyOf(columns);
  }

  /** Returns the column at a position if the key or an index has it, or else null. */
  @Nullable ColumnDef searchable(int position) {
    return searchable.get(position) ? columnAt(position) : null;
  }

  /** Whether rows with a given value in this column can be found without a scan. */
  public boolean leadsKeyOrIndex(int position) {
    return leading.get(position);
  }

  /** Takes the planner's guess at the table's size. */
  public void expectRows(double rows) {
    mostLookups = (int) Math.max(mostLookups, Math.min(MAX_LOOKUPS, rows / ROWS_PER_LOOKUP));
  }

  /** Returns the most keys that are looked up in less time than a scan takes. */
  int mostLookups() {
    return mostLookups;
  }

  /** Whether no two rows have the same value in this column. */
  public boolean isUnique(int position) {
    return keyPositions.length == 1 && keyPositions[0] == position;
  }

  /**
   * Whether observers change what is read, so that neither an index nor a part of a row will do.
   */
  boolean isObserved(Execution execution) {
    Boolean known = observed;
    if (known == null) {
      known =
          !CoprocessorSpec.allOf(relation.schema()).isEmpty()
              && !execution
                  .await(
                      execution
                          .view()
                          .plain(relation.stored())
                          .invoke(
                              Bytes.EMPTY,
                              SqlOption.ENDPOINT,
                              SqlOption.READ_OBSERVERS,
                              Bytes.EMPTY))
                  .isEmpty();
      observed = known;
    }
    return known;
  }

  @SuppressWarnings("ReferenceEquality") // Comparing two plans would cost more than it saves.
  Optional<KeyLookup> lookupOf(TableRead read) {
    Map.Entry<TableRead, Optional<KeyLookup>> known = lookup;
    if (known == null || known.getKey() != read) {
      known = Map.entry(read, KeyLookup.of(read));
      lookup = known;
    }
    return known.getValue();
  }

  List<IndexSchema.Column> cells(BitSet needed) {
    List<IndexSchema.Column> cells = new ArrayList<>();
    List<ColumnDef> columns = relation.columns();
    for (int i = needed.nextSetBit(0); i >= 0 && i < columns.size(); i = needed.nextSetBit(i + 1)) {
      if (!columns.get(i).isKey()) {
        cells.add(columns.get(i).cell());
      }
    }
    return cells;
  }
}
