package basalt.sql.sequence;

import basalt.api.Bytes;
import basalt.api.Condition;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.admin.TableStatus;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The sequences of a database, a row each. A process takes values in blocks, by a conditional
 * write, so none is given twice, and a crash skips at most one block. Safe for many threads.
 */
public final class Sequences implements AutoCloseable {
  public static final TableName TABLE = new TableName("SYSTEM", "SEQUENCE");
  private static final String FAMILY = "0";
  private static final String COLUMN = "state";
  private static final long MAX_SHARED_COUNT = 1L << 32;

  /** The values that this process may give. Guarded by itself. */
  private static final class Block {
    /** As it was stored when the block was taken. */
    @Nullable Sequence after;

    long left;
    long checkedNanos;

    /** What the statements that wait for the lock want, so that one write can serve them all. */
    final AtomicLong wanted = new AtomicLong();
  }

  private final Database database;
  private final SqlCatalog catalog;
  private final Map<SequenceName, Block> blocks = new ConcurrentHashMap<>();

  public Sequences(Database database, SqlCatalog catalog) {
    this.database = database;
    this.catalog = catalog;
  }

  /** Returns false if it exists. */
  public boolean create(SequenceName name, Map<String, Long> numbers, boolean cycles) {
    Sequence sequence = Sequence.of(newId(), numbers, cycles);
    catalog.ensureTable(TABLE, FAMILY);
    return replace(name, Bytes.EMPTY, sequence);
  }

  public void alter(SequenceName name, Map<String, Long> numbers, Optional<Boolean> cycles) {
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
  public boolean drop(SequenceName name) {
    blocks.remove(name);
    if (find(name).isEmpty()) {
      return false;
    }
    database.table(TABLE).write(Mutation.delete(name.key()));
    return true;
  }

  /** Returns the sequences of every tenant. */
  public Map<SequenceName, Sequence> all() {
    Map<SequenceName, Sequence> all = new LinkedHashMap<>();
    if (catalog.admin().findTable(TABLE).isPresent()) {
      try (RowScanner rows = database.table(TABLE).scan(Scan.ALL)) {
        rows.forEach(
            row ->
                row.value(FAMILY, COLUMN)
                    .ifPresent(
                        state -> all.put(SequenceName.ofKey(row.key()), Sequence.unpack(state))));
      }
    }
    return all;
  }

  /** Returns the tenant's own sequence of a name if it has one, and else that of no tenant. */
  SequenceName resolve(TableName name, String tenant) {
    SequenceName own = new SequenceName(name, tenant);
    return tenant.isEmpty() || find(own).isPresent() ? own : new SequenceName(name, "");
  }

  /** Values that follow each other. */
  record Taken(long first, long last) {}

  /** A statement's first values make sure that the sequence has not been dropped or altered. */
  Taken next(SequenceName name, long count, boolean isFirstOfStatement) {
    if (!blocks.containsKey(name)) {
      get(name);
    }
    Block block = blocks.computeIfAbsent(name, any -> new Block());
    long share = Math.min(count, MAX_SHARED_COUNT);
    block.wanted.addAndGet(share);
    synchronized (block) {
      long wantedByOthers = block.wanted.addAndGet(-share);
      if (block.after != null
          && block.left > 0
          && isFirstOfStatement
          && !catalog.holds(block.checkedNanos)) {
        block.checkedNanos = catalog.runtime().clock().nanos();
        long left = block.left;
        block.left = 0;
        block.left = get(name).id() == block.after.id() ? left : 0;
      }
      if (count > 1 && (block.after == null ? get(name) : block.after).cycles()) {
        throw Refusal.MANY_VALUES_OF_CYCLE.exception(
            "Sequence %s has CYCLE, so it gives one value at a time.", name);
      }
      while (block.after == null || block.left < count) {
        refill(name, block, count, count > 1 && count == share ? count + wantedByOthers : count);
      }
      // It wraps around to the right value even where the position after the block is out of range.
      long first = block.after.next().longValue() - block.left * block.after.increment();
      block.left -= count;
      return new Taken(first, first + (count - 1) * block.after.increment());
    }
  }

  private void refill(SequenceName name, Block block, long count, long wanted) {
    block.checkedNanos = catalog.runtime().clock().nanos();
    Sequence stored = get(name);
    Sequence start = stored.wrapped();
    if (!start.hasNext() || start.blockSize(count) < count) {
      throw (start.increment() > 0 ? Refusal.SEQUENCE_AT_MAX : Refusal.SEQUENCE_AT_MIN)
          .exception(
              "Sequence %s has %s.",
              name,
              start.hasNext() ? "fewer than " + count + " values left" : "given all its values");
    }
    Sequence after = start.advanced(start.blockSize(wanted));
    if (replace(name, stored.pack(), after)) {
      block.after = after;
      block.left = start.blockSize(wanted);
    }
  }

  private Optional<Sequence> find(SequenceName name) {
    return catalog
        .current(TABLE)
        .flatMap(table -> database.table(TABLE).get(name.key()).value(FAMILY, COLUMN))
        .map(Sequence::unpack);
  }

  Sequence get(SequenceName name) {
    return find(name).orElseThrow(() -> missing(name));
  }

  public static SqlFailure missing(SequenceName name) {
    return SqlError.NO_SEQUENCE.exception("There is no sequence %s.", name);
  }

  private boolean replace(SequenceName name, Bytes expected, Sequence state) {
    Bytes key = name.key();
    return database
        .table(TABLE)
        .write(
            Write.of(Mutation.put(key).value(FAMILY, COLUMN, state.pack()).build())
                .onlyIf(Condition.isEqual(key, FAMILY, COLUMN, expected)))
        .applied();
  }

  /** Unless another process has taken a block since, the values that are left leave no gap. */
  private void giveBack(SequenceName name) {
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
