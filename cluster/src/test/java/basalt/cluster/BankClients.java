package basalt.cluster;

import static basalt.cluster.Processes.until;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Transaction;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Tellers that move money between accounts in transactions, and an auditor that sums it up. Each
 * transfer leaves a slip in the payer's row, so the table shows exactly which have committed.
 */
final class BankClients implements AutoCloseable {
  static final TableName TABLE = TableName.of("bank");

  private static final int REGIONS = 6;
  private static final int ACCOUNTS = 4 * REGIONS;
  private static final long OPENING_BALANCE = 1000;
  private static final int TELLERS = 4;
  private static final Duration TIMEOUT = Duration.ofSeconds(1);
  private static final Selection BALANCE = Selection.builder().column("f", "balance").build();

  private record Transfer(String slip, int from, int to, long amount) {}

  private final Database database;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> running = new ArrayList<>();
  private final Set<Transfer> committed = ConcurrentHashMap.newKeySet();
  private final AtomicReference<Transfer> latest = new AtomicReference<>();
  private final Set<Integer> recentPayers = ConcurrentHashMap.newKeySet();
  private final AtomicLong audits = new AtomicLong();
  private final AtomicLong conflicts = new AtomicLong();
  private final AtomicLong unansweredCommitted = new AtomicLong();
  private final AtomicLong unansweredDropped = new AtomicLong();
  private volatile boolean isStopping;

  BankClients(Database database, long seed) {
    this.database = database;
    database
        .admin()
        .createTable(
            TableSchema.of(TABLE.toString(), FamilySchema.of("f"), FamilySchema.of("slips")),
            IntStream.range(1, REGIONS).mapToObj(i -> rowOf(i * ACCOUNTS / REGIONS)).toList());
    for (int account = 0; account < ACCOUNTS; account++) {
      database.table(TABLE).write(credit(account, OPENING_BALANCE));
    }
    for (int i = 0; i < TELLERS; i++) {
      Random random = new Random(seed + i);
      repeat(() -> transfer(random), Clients.THINK_NANOS);
    }
    repeat(this::audit, 10 * Clients.THINK_NANOS);
  }

  /** Any failure but a timeout ends the client, and so the test. */
  private void repeat(Runnable work, long thinkNanos) {
    running.add(
        threads.submit(
            () -> {
              while (!isStopping) {
                try {
                  work.run();
                } catch (BasaltException e) {
                  if (e.code() != ErrorCode.DEADLINE_EXCEEDED) {
                    throw e;
                  }
                }
                LockSupport.parkNanos(thinkNanos);
              }
            }));
  }

  private void transfer(Random random) {
    int from = random.nextInt(ACCOUNTS);
    int to = (from + random.nextInt(1, ACCOUNTS)) % ACCOUNTS;
    Transfer transfer =
        new Transfer(Long.toHexString(random.nextLong()), from, to, random.nextLong(1, 100));
    try (Transaction transaction = database.begin().withTimeout(TIMEOUT)) {
      Table accounts = transaction.table(TABLE);
      accounts.write(credit(from, -transfer.amount));
      accounts.write(credit(to, transfer.amount));
      accounts.write(Mutation.put(rowOf(from)).value("slips", transfer.slip, Bytes.EMPTY));
      if (random.nextInt(8) == 0) {
        // So that the question also overtakes commits that are still under way.
        transaction.withTimeout(Duration.ofMillis(1L << random.nextInt(6)));
      }
      if (commit(transaction)) {
        committed.add(transfer);
        latest.set(transfer);
        recentPayers.add(from);
      }
    }
  }

  /** Returns whether the transaction has committed, and asks if the commit did not say. */
  private boolean commit(Transaction transaction) {
    try {
      transaction.commit();
      return true;
    } catch (BasaltException e) {
      if (e.code() == ErrorCode.CONFLICT) {
        conflicts.incrementAndGet();
        return false;
      }
      if (e.code() != ErrorCode.DEADLINE_EXCEEDED) {
        throw e;
      }
    }
    try {
      boolean hasCommitted = transaction.withTimeout(Duration.ofMinutes(1)).hasCommitted();
      (hasCommitted ? unansweredCommitted : unansweredDropped).incrementAndGet();
      return hasCommitted;
    } catch (BasaltException e) {
      throw new AssertionError("A commit's outcome cannot be learnt.", e);
    }
  }

  private void audit() {
    Transfer earlier = latest.get();
    // Its timeout outlasts a failover, so some audits read from both owners of a region.
    try (Transaction transaction = database.begin()) {
      Table accounts = transaction.table(TABLE);
      assertThat(balancesIn(accounts).stream().mapToLong(Long::longValue).sum())
          .as("the sum in a transaction")
          .isEqualTo(ACCOUNTS * OPENING_BALANCE);
      if (earlier != null) {
        Selection slip = Selection.builder().column("slips", earlier.slip).build();
        assertThat(accounts.get(new Get(rowOf(earlier.from), slip)).cells())
            .as("the slip of %s, which committed before the audit began", earlier)
            .hasSize(1);
      }
      transaction.commit();
    }
    audits.incrementAndGet();
  }

  /** Waits until each account has paid again, so none is left locked, and for an audit. */
  void awaitService() {
    recentPayers.clear();
    long auditsBefore = audits.get();
    until(
        "every account takes transfers",
        () -> {
          for (Future<?> client : running) {
            if (client.isDone()) {
              client.get();
            }
          }
          return recentPayers.size() == ACCOUNTS && audits.get() > auditsBefore;
        });
  }

  /** Stops the clients, and checks that the table has just the transfers that they were told of. */
  void finish() throws InterruptedException, ExecutionException {
    isStopping = true;
    for (Future<?> client : running) {
      client.get();
    }
    System.out.printf(
        "%d transfers, %s conflicts, %s audits. Of unanswered commits, %s had committed and %s had"
            + " not.%n",
        committed.size(), conflicts, audits, unansweredCommitted, unansweredDropped);
    Table accounts = database.table(TABLE);
    assertThat(
            accounts.scan(Scan.ALL.select(Selection.builder().family("slips").build())).stream()
                .flatMap(row -> row.cells().stream())
                .map(Cell::qualifier))
        .containsExactlyInAnyOrderElementsOf(
            committed.stream().map(transfer -> Bytes.of(transfer.slip)).toList());
    List<Long> expected = new ArrayList<>(Collections.nCopies(ACCOUNTS, OPENING_BALANCE));
    for (Transfer transfer : committed) {
      expected.set(transfer.from, expected.get(transfer.from) - transfer.amount);
      expected.set(transfer.to, expected.get(transfer.to) + transfer.amount);
    }
    assertThat(balancesIn(accounts)).isEqualTo(expected);
    assertThat(List.of(conflicts, unansweredCommitted, unansweredDropped))
        .as("each way for a commit to end has been met")
        .allMatch(count -> count.get() > 0);
  }

  private static List<Long> balancesIn(Table accounts) {
    return accounts.scan(Scan.ALL.select(BALANCE)).stream()
        .map(row -> row.cells().get(0).counter())
        .toList();
  }

  private static Mutation.Builder credit(int account, long amount) {
    return Mutation.increment(rowOf(account)).value("f", "balance", Bytes.of(amount));
  }

  private static Bytes rowOf(int account) {
    return Bytes.of("account-%02d".formatted(account));
  }

  @Override
  public void close() {
    isStopping = true;
    threads.shutdownNow();
  }
}
