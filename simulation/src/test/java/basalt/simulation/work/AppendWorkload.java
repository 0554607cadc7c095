package basalt.simulation.work;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Transaction;
import basalt.api.index.IndexScan;
import basalt.client.Basalt;
import basalt.simulation.schedule.SeededScheduler;
import basalt.simulation.work.AppendHistory.Operation;
import basalt.simulation.work.AppendHistory.Outcome;
import basalt.wire.client.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Transactions and plain calls read, scan and append to lists in two tables. */
public final class AppendWorkload implements Workload {
  private static final List<String> KEYS = List.of("a", "b", "c", "d", "e", "f");

  private final SeededScheduler scheduler;
  private final RandomGenerator random;
  private final List<RegionSteps> tables;
  private final AppendHistory history = new AppendHistory();

  public AppendWorkload(SeededScheduler scheduler) {
    this.scheduler = scheduler;
    random = scheduler.random();
    tables =
        Stream.of("one", "two")
            .map(name -> new RegionSteps(random, TableName.of(name), this::row))
            .toList();
  }

  @Override
  public void prepare(Database database) {
    tables.forEach(table -> table.create(database.admin(), random.nextInt(4) == 0));
  }

  @Override
  public Runnable client(Transport transport) {
    Database database = Basalt.over(transport);
    Duration timeout = Duration.ofMillis(200 << random.nextInt(5));
    return () -> {
      if (random.nextInt(3) > 0) {
        transact(database, timeout);
        return;
      }
      Operation call = history.begin(true);
      access(call, database.table(table()).withTimeout(timeout), random.nextInt(2));
      call.end(Outcome.DONE);
    };
  }

  private void transact(Database database, Duration timeout) {
    Operation operation = history.begin(false);
    Transaction transaction = database.begin().withTimeout(timeout);
    operation.outcome = Outcome.FAILED;
    for (int i = random.nextInt(1, 5); i > 0; i--) {
      access(operation, transaction.table(table()), random.nextInt(4));
    }
    operation.outcome = Outcome.UNKNOWN;
    try {
      transaction.commit();
      operation.end(Outcome.DONE);
    } catch (BasaltException e) {
      if (e.code() == ErrorCode.CONFLICT) {
        // Its reads came from one snapshot all the same.
        operation.end(Outcome.FAILED);
      } else if (random.nextBoolean()) {
        operation.end(transaction.hasCommitted() ? Outcome.DONE : Outcome.FAILED);
      }
      throw e;
    }
  }

  private void access(Operation operation, Table table, int kind) {
    Bytes row = row();
    switch (kind) {
      case 0 ->
          table.write(
              Mutation.append(row)
                  .value("f", "key", Bytes.of(operation.append(keyOf(table, row)) + " ")));
      case 1 -> operation.read(keyOf(table, row), listOf(table.get(row)));
      case 2 -> listsOf(table, new KeyRange(row, Bytes.EMPTY)).forEach(operation::read);
      default -> listsByIndex(table).forEach(operation::read);
    }
  }

  private Map<String, List<Long>> listsByIndex(Table table) {
    Selection covered = Selection.builder().column("f", "key").build();
    try {
      return listsOf(
          table, KeyRange.ALL, table.scan(IndexScan.of(tables.get(0).indexName()).select(covered)));
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.INDEX_NOT_FOUND) {
        throw e;
      }
      return Map.of();
    }
  }

  private static Map<String, List<Long>> listsOf(Table table, KeyRange range) {
    return listsOf(table, range, table.scan(Scan.of(range)));
  }

  /** Also has the empty lists of the rows that are not there. */
  private static Map<String, List<Long>> listsOf(Table table, KeyRange range, RowScanner rows) {
    Map<String, List<Long>> lists = new TreeMap<>();
    KEYS.stream()
        .map(Bytes::of)
        .filter(range::contains)
        .forEach(row -> lists.put(keyOf(table, row), List.of()));
    rows.forEach(row -> lists.put(keyOf(table, row.key()), listOf(row)));
    return lists;
  }

  private static String keyOf(Table table, Bytes row) {
    return table.name() + "/" + row;
  }

  private static List<Long> listOf(Row row) {
    return row.value("f", "key").stream()
        .flatMap(text -> Stream.of(text.toText().split(" ")))
        .map(Long::valueOf)
        .toList();
  }

  @Override
  public void administer(Database database) {
    tables.get(random.nextInt(2)).step(database.admin());
  }

  @Override
  public void check(Database database) {
    Map<String, List<Long>> lists = new TreeMap<>();
    tables.forEach(one -> lists.putAll(listsOf(database.table(one.table()), KeyRange.ALL)));
    history.check(lists);
    tables.forEach(one -> IndexChecks.check(scheduler, database, one.table()));
  }

  private TableName table() {
    return tables.get(random.nextInt(2)).table();
  }

  private Bytes row() {
    return Bytes.of(KEYS.get(random.nextInt(KEYS.size())));
  }
}
