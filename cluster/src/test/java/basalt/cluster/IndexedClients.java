package basalt.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CellType;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.WriteBuffer;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Clients that change indexed rows without pause, and after each write, answered or not, compare
 * the indexes with the table. Each has rows and values of its own, so it knows when they are at
 * rest.
 */
final class IndexedClients implements AutoCloseable {
  private static final TableName TABLE = TableName.of("indexed");
  private static final IndexSchema.Column COLUMN = IndexSchema.Column.of("f", "q");
  private static final Selection COVERED = Selection.builder().column("f", "q").build();
  private static final int CLIENTS = 2;
  private static final int REGIONS = 4;
  private static final int IDLE_ROWS = 5000;
  private static final long THINK_NANOS = 4 * Clients.THINK_NANOS;
  private static final int MAX_INDEXES = 8;

  private final List<String> violations = new CopyOnWriteArrayList<>();
  private final AtomicLong comparisons = new AtomicLong();
  private final Database database;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> running = new ArrayList<>();
  private final List<String> indexes = new CopyOnWriteArrayList<>();
  private volatile boolean isStopping;
  private int faults;

  IndexedClients(TestedCluster cluster, long seed) {
    database = cluster.connect();
    database
        .admin()
        .createTable(
            TableSchema.of(TABLE.toString(), FamilySchema.of("f").with("VERSIONS", "3")),
            IntStream.range(1, REGIONS).mapToObj(region -> Bytes.of("" + region)).toList());
    try (WriteBuffer buffer = database.table(TABLE).buffer()) {
      for (int i = 0; i < IDLE_ROWS; i++) {
        buffer.add(
            Write.of(
                Mutation.put(Bytes.of(i % REGIONS + "-idle" + i))
                    .value("f", "q", Bytes.of("idle" + i))
                    .build()));
      }
    }
    addIndex();
    addIndex();
    for (int i = 0; i < CLIENTS; i++) {
      String name = "client" + i;
      Random random = new Random(seed + i);
      running.add(threads.submit(() -> work(name, random)));
    }
  }

  /** Now and then declares another index, so that the next fault may meet its build. */
  void afterFault() {
    if (++faults % 3 == 0 && indexes.size() < MAX_INDEXES) {
      addIndex();
    }
  }

  /** Global and local ones take turns. */
  private void addIndex() {
    IndexSchema index = IndexSchema.on("index" + indexes.size(), COLUMN);
    database.admin().createIndex(TABLE, indexes.size() % 2 == 0 ? index : index.asLocal());
    indexes.add(index.name());
  }

  private void work(String name, Random random) {
    Table table = database.table(TABLE).withTimeout(Duration.ofSeconds(1));
    List<Get> rows =
        IntStream.range(0, REGIONS)
            .mapToObj(region -> Get.of(Bytes.of(region + "-" + name)))
            .toList();
    while (!isStopping) {
      Bytes row = rows.get(random.nextInt(REGIONS)).row();
      attempt(
          () ->
              table.write(
                  switch (random.nextInt(6)) {
                    case 0 -> Mutation.delete(row);
                    case 1 ->
                        Mutation.delete(row)
                            .marker(CellType.DELETE_VERSION, COLUMN.family(), COLUMN.qualifier());
                    default ->
                        Mutation.put(row).value("f", "q", Bytes.of(name + random.nextInt(1000)));
                  }));
      attempt(() -> compare(table, name, rows, indexes.get(random.nextInt(indexes.size()))));
      LockSupport.parkNanos(THINK_NANOS);
    }
  }

  private void attempt(Runnable calls) {
    try {
      calls.run();
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.DEADLINE_EXCEEDED) {
        violations.add(e.toString());
      }
    }
  }

  private void compare(Table table, String name, List<Get> rows, String index) {
    Set<Row> before = read(table, rows);
    List<Row> found = table.scan(startingWith(index, name)).stream().toList();
    if (before.equals(read(table, rows))) {
      comparisons.incrementAndGet();
      if (found.size() != before.size() || !before.containsAll(found)) {
        violations.add(index + " gave " + found + ", and the table " + before);
      }
    }
  }

  private static IndexScan startingWith(String index, String prefix) {
    return IndexScan.of(index)
        .between(
            new IndexScan.Bound(Bytes.of(prefix), true),
            new IndexScan.Bound(Bytes.of(prefix).prefixEnd(), false))
        .select(COVERED);
  }

  private static Set<Row> read(Table table, List<Get> rows) {
    return table.getAll(rows).stream()
        .map(BasaltException::await)
        .filter(row -> !row.isEmpty())
        .collect(Collectors.toSet());
  }

  /**
   * Stops the clients, checks that each index has all the idle rows, and returns the violations.
   */
  List<String> finish() throws InterruptedException, ExecutionException {
    isStopping = true;
    for (Future<?> client : running) {
      client.get();
    }
    for (String index : indexes) {
      assertThat(database.table(TABLE).scan(startingWith(index, "idle")).stream().count())
          .as(index)
          .isEqualTo(IDLE_ROWS);
    }
    System.out.println(comparisons + " reads through indexes were compared with the table.");
    assertThat(comparisons).hasPositiveValue();
    return violations;
  }

  @Override
  public void close() {
    isStopping = true;
    threads.shutdownNow();
    database.close();
  }
}
