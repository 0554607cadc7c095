package basalt.sql.sequence;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Condition;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.admin.TableStatus;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sequences of a database, a row each. A process takes values in blocks, by a conditional
 * write, so none is given twice, and a crash skips at most one block. Safe for many threads.
 */
public final class Sequences implements AutoCloseable {
  public static final TableName TABLE = new TableName("SYSTEM", "SEQUENCE");
  private static final String FAMILY = "0";
  private static final String COLUMN = "state";

  /** The values that this process may give. Guarded by itself. */
  private static final class Block {
    /** As it was stored when the block was taken. */
    @Nullable Sequence after;

    long left;
    long checkedNanos;
  }

  private final Database database;
  private final SqlCatalog catalog;
  private final Map<TableName, Block> blocks = new ConcurrentHashMap<>();

  public Sequences(Database database, SqlCatalog catalog) {
    this.database = database;
    this.catalog = catalog;
  }

  /** Returns false if it exists. */
  public boolean create(TableName name, Map<String, Long> numbers, boolean cycles) {
    Sequence sequence = Sequence.of(newId(), numbers, cycles);
    if (catalog.admin().findTable(TABLE).isEmpty()) {
      catalog.ensureSchema(TABLE.namespace());
      try {
        catalog
            .admin()
            .createTable(TableSchema.of(TABLE.toString(), FamilySchema.of(FAMILY)), List.of());
      } catch (BasaltException e) {
        if (e.code() != ErrorCode.TABLE_EXISTS) {
          throw e;
        }
      }
    }
    return replace(name, Bytes.EMPTY, sequence);
  }

  public void alter(TableName name, Map<String, Long> numbers, Optional<Boolean> cycles) {
    giveBack(name);
    Sequence old;
    do {
      old = get(name);
    } while (!replace(name, old.pack(), old.altered(newId(), numbers, cycles)));
  }

  private long newId() {
    return catalog.runtime().random().nextLong();
  }

  /** Returns false if there is none. */
  public boolean drop(TableName name) {
    blocks.remove(name);
    if (find(name).isEmpty()) {
      return false;
    }
    database.table(TABLE).write(Mutation.delete(keyOf(name)));
    return true;
  }

  public boolean hasAnyIn(String namespace) {
    if (catalog.admin().findTable(TABLE).isEmpty()) {
      return false;
    }
    try (Stream<Row> rows = database.table(TABLE).scan(Scan.ALL).stream()) {
      return rows.anyMatch(row -> TableName.of(row.key().toText()).namespace().equals(namespace));
    }
  }

  /** A statement's first value makes sure that the sequence has not been dropped or altered. */
  long next(TableName name, boolean isFirstOfStatement) {
    if (!blocks.containsKey(name)) {
      get(name);
    }
    Block block = blocks.computeIfAbsent(name, any -> new Block());
    synchronized (block) {
      if (block.after != null
          && block.left > 0
          && isFirstOfStatement
          && !catalog.holds(block.checkedNanos)) {
        block.checkedNanos = catalog.runtime().clock().nanos();
        long left = block.left;
        block.left = 0;
        block.left = get(name).id() == block.after.id() ? left : 0;
      }
      while (block.after == null || block.left == 0) {
        refill(name, block);
      }
      // It wraps around to the right value even where the position after the block is out of range.
      return block.after.next().longValue() - block.left-- * block.after.increment();
    }
  }

  private void refill(TableName name, Block block) {
    block.checkedNanos = catalog.runtime().clock().nanos();
    Sequence stored = get(name);
    Sequence start = stored.wrapped();
    if (!start.hasNext()) {
      throw SqlError.OUT_OF_RANGE.exception(
          "Sequence %s has given all its values.", Names.print(name));
    }
    Sequence after = start.advanced(start.blockSize());
    if (replace(name, stored.pack(), after)) {
      block.after = after;
      block.left = start.blockSize();
    }
  }

  private Optional<Sequence> find(TableName name) {
    return catalog
        .current(TABLE)
        .flatMap(table -> database.table(TABLE).get(keyOf(name)).value(FAMILY, COLUMN))
        .map(Sequence::unpack);
  }

  Sequence get(TableName name) {
    return find(name).orElseThrow(() -> missing(name));
  }

  public static SqlFailure missing(TableName name) {
    return SqlError.NO_SEQUENCE.exception("There is no sequence %s.", Names.print(name));
  }

  private boolean replace(TableName name, Bytes expected, Sequence state) {
    Bytes key = keyOf(name);
    return database
        .table(TABLE)
        .write(
            Write.of(Mutation.put(key).value(FAMILY, COLUMN, state.pack()).build())
                .onlyIf(Condition.isEqual(key, FAMILY, COLUMN, expected)))
        .applied();
  }

  private static Bytes keyOf(TableName name) {
    return Bytes.of(name.toString());
  }

  /** Unless another process has taken a block since, the values that are left leave no gap. */
  private void giveBack(TableName name) {
    Block block = blocks.remove(name);
    if (block != null) {
      synchronized (block) {
        long left = block.left;
        block.left = 0;
        if (block.after != null && left > 0) {
          replace(name, block.after.pack(), block.after.advanced(-left));
        }
      }
    }
  }

  @Override
  public void close() {
    if (!blocks.isEmpty()
        && catalog.admin().findTable(TABLE).filter(TableStatus::enabled).isPresent()) {
      blocks.keySet().forEach(this::giveBack);
    }
  }
}
