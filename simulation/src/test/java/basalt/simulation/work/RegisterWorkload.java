package basalt.simulation.work;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Condition;
import basalt.api.Database;
import basalt.api.Durability;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.index.IndexScan;
import basalt.client.Basalt;
import basalt.simulation.schedule.SeededScheduler;
import basalt.storage.RowHistory;
import basalt.storage.RowHistory.Kind;
import basalt.storage.RowHistory.Operation;
import basalt.wire.client.Transport;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;

/**
 * Clients read, write, swap and count on a few rows, also by scans and indexes. One order of their
 * operations must explain all that they were told, and each row changes in both families at once.
 */
public final class RegisterWorkload implements Workload {
  private static final TableName TABLE = TableName.of("registers");
  private static final int ROWS = 12;
  private static final int KEYS = 3;

  private final SeededScheduler scheduler;
  private final RandomGenerator random;
  private final RegionSteps regions;
  private final RowHistory history = new RowHistory();
  private final int maxPaddingBytes;
  private long lastValue;
  private long lastEvent;

  public RegisterWorkload(SeededScheduler scheduler) {
    this.scheduler = scheduler;
    random = scheduler.random();
    regions = new RegionSteps(random, TABLE, () -> row(random.nextInt(ROWS)));
    maxPaddingBytes = 16 << random.nextInt(9);
  }

  @Override
  public void prepare(Database database) {
    regions.create(database.admin(), random.nextInt(5) == 0);
  }

  @Override
  public Runnable client(Transport transport) {
    Table patient = Basalt.over(sendingPutsOnce(transport)).table(TABLE);
    Table table = patient.withTimeout(Duration.ofMillis(50 << random.nextInt(7)));
    long[] lastSeen = new long[ROWS];
    return () -> {
      int row = random.nextInt(ROWS);
      int choice = random.nextInt(20);
      if (choice == 0) {
        scan(table);
      } else if (choice == 1) {
        readIndex(table.withTimeout(Duration.ofMillis(100)));
      } else if (choice == 2) {
        writeUnlogged(table, row(row));
      } else if (choice < 9) {
        long start = ++lastEvent;
        lastSeen[row] = noteRead(table.get(row(row)), start);
      } else if (isCounter(row(row))) {
        count(table, row(row));
      } else {
        write(table, row(row), choice < 15 ? Kind.WRITE : Kind.SWAP, lastSeen[row]);
      }
    };
  }

  /** A put has no nonce, so one that is sent twice may happen twice, as in HBase. */
  private static Transport sendingPutsOnce(Transport transport) {
    Set<Write> sent = new HashSet<>();
    InvocationHandler handler =
        (self, method, arguments) -> {
          if (arguments != null
              && arguments[0] instanceof List<?> batch
              && ((Transport.Routed<?>) batch.get(0)).action() instanceof Write write
              && write.isSafeToRepeat()
              && !sent.add(write)) {
            throw ErrorCode.DEADLINE_EXCEEDED.exception("The put has been sent once.");
          }
          return Proxy.getInvocationHandler(transport).invoke(transport, method, arguments);
        };
    return (Transport)
        Proxy.newProxyInstance(
            Transport.class.getClassLoader(), new Class<?>[] {Transport.class}, handler);
  }

  private void write(Table table, Bytes row, Kind kind, long expected) {
    long value = ++lastValue;
    Write put =
        Write.of(
            Mutation.put(row)
                .value("f", "key", Bytes.of(value % KEYS))
                .value("f", "padding", Bytes.wrap(new byte[random.nextInt(maxPaddingBytes)]))
                .value("f", "v", Bytes.of(value))
                .value("g", "v", Bytes.of(value))
                .build());
    Bytes old = expected == RowHistory.EMPTY ? Bytes.EMPTY : Bytes.of(expected);
    long start = ++lastEvent;
    try {
      boolean applied =
          table
              .write(kind == Kind.SWAP ? put.onlyIf(Condition.isEqual(row, "f", "v", old)) : put)
              .applied();
      note(row, new Operation(applied ? kind : Kind.REFUSED_SWAP, expected, value, start, now()));
    } catch (BasaltException e) {
      note(row, new Operation(kind, expected, value, start, RowHistory.NEVER));
      throw e;
    }
  }

  /** It may be lost, so nothing reads it. But neither it nor its loss may harm other writes. */
  private void writeUnlogged(Table table, Bytes row) {
    table.write(
        Mutation.put(row)
            .value("g", "unlogged", Bytes.of(++lastValue))
            .durability(random.nextBoolean() ? Durability.SKIP_WAL : Durability.ASYNC_WAL));
  }

  private void count(Table table, Bytes row) {
    Mutation.Builder increment =
        Mutation.increment(row).value("f", "v", Bytes.of(1L)).value("g", "v", Bytes.of(1L));
    long start = ++lastEvent;
    try {
      long sum = valueOf(new Row(row, table.write(increment).cells()));
      note(row, new Operation(Kind.COUNT, 0, sum, start, now()));
    } catch (BasaltException e) {
      note(row, new Operation(Kind.COUNT, 0, 0, start, RowHistory.NEVER));
      throw e;
    }
  }

  /** A row that a scan leaves out has been read as empty. */
  private void scan(Table table) {
    long start = ++lastEvent;
    boolean isReversed = random.nextBoolean();
    List<Row> rows = table.scan(isReversed ? Scan.ALL.reverse() : Scan.ALL).stream().toList();
    assertThat(rows.stream().map(Row::key).toList())
        .doesNotHaveDuplicates()
        .isSortedAccordingTo(isReversed ? Comparator.reverseOrder() : Comparator.naturalOrder());
    for (int i = 0; i < ROWS; i++) {
      Bytes key = row(i);
      Optional<Row> found = rows.stream().filter(row -> row.key().equals(key)).findAny();
      noteRead(found.orElse(new Row(key, List.of())), start);
    }
  }

  private void readIndex(Table table) {
    long start = ++lastEvent;
    long key = random.nextInt(KEYS);
    for (Row row : table.scan(IndexScan.of(regions.indexName(), Bytes.of(key))).stream().toList()) {
      assertThat(noteRead(row, start) % KEYS).as("the index's key of %s", row).isEqualTo(key);
    }
  }

  private long noteRead(Row row, long start) {
    long value = valueOf(row);
    note(row.key(), new Operation(Kind.READ, 0, value, start, now()));
    return value;
  }

  private static long valueOf(Row row) {
    Optional<Bytes> value = row.value("f", "v");
    if (!value.equals(row.value("g", "v"))) {
      throw new AssertionError("Only a part of a write shows in " + row);
    }
    return value.map(Bytes::toLong).orElse(RowHistory.EMPTY);
  }

  private void note(Bytes row, Operation operation) {
    history.add(row.toText(), operation);
    scheduler.trace().add(scheduler.process() + " " + row + " " + operation);
  }

  /** Events are numbered, since only their order counts. */
  private long now() {
    return ++lastEvent;
  }

  private static Bytes row(int number) {
    return Bytes.of("r" + (char) ('a' + number));
  }

  private static boolean isCounter(Bytes row) {
    return row.array()[1] % 4 == 0;
  }

  @Override
  public void administer(Database database) {
    regions.step(database.admin());
  }

  @Override
  public void check(Database database) {
    Table table = database.table(TABLE);
    scan(table);
    for (int i = 0; i < ROWS; i++) {
      if (isCounter(row(i))) {
        count(table, row(i));
      } else {
        write(table, row(i), Kind.WRITE, 0);
      }
    }
    scan(table);
    assertThat(history.violations()).isEmpty();
    IndexChecks.check(scheduler, database, TABLE);
  }
}
