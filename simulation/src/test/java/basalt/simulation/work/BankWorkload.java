package basalt.simulation.work;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Transaction;
import basalt.api.admin.Admin;
import basalt.api.admin.Snapshot;
import basalt.client.Basalt;
import basalt.simulation.schedule.SeededScheduler;
import basalt.wire.client.Transport;
import java.time.Duration;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * Transactions move money between accounts, and delete those that become empty. Every transaction,
 * and every snapshot of the table, must find the same sum. No read is ever refused as a conflict.
 */
public final class BankWorkload implements Workload {
  private static final TableName TABLE = TableName.of("bank");
  private static final long SUM = 40;

  private final SeededScheduler scheduler;
  private final RandomGenerator random;
  private final RegionSteps regions;

  /** One whose client dies holds its rows for most of a run. */
  private final boolean hasLarge;

  private int snapshots;

  public BankWorkload(SeededScheduler scheduler) {
    this.scheduler = scheduler;
    random = scheduler.random();
    regions = new RegionSteps(random, TABLE, this::account);
    hasLarge = random.nextInt(3) == 0;
  }

  @Override
  public void prepare(Database database) {
    regions.create(database.admin(), random.nextInt(4) == 0);
    for (int i = 0; i < SUM / 5; i++) {
      database.table(TABLE).write(Mutation.increment(account()).value("f", "key", Bytes.of(5L)));
    }
  }

  @Override
  public Runnable client(Transport transport) {
    Database database = Basalt.over(transport);
    Duration timeout = Duration.ofMillis(200 << random.nextInt(5));
    return () -> {
      Transaction transaction = database.begin().withTimeout(timeout);
      Table accounts = transaction.table(TABLE);
      boolean isLarge = hasLarge && random.nextInt(6) == 0;
      try {
        if (!isLarge && random.nextInt(4) == 0) {
          scheduler.sleep(random.nextLong(Duration.ofSeconds(1).toNanos() >> random.nextInt(8)));
          assertThat(sumOf(accounts)).isEqualTo(SUM);
        } else if (isLarge) {
          shuffle(transaction.inKeyOrder(random.nextInt(400)).table(TABLE));
        } else {
          transfer(accounts);
        }
      } catch (BasaltException e) {
        transaction.rollback();
        assertThat(isLarge || e.code() != ErrorCode.CONFLICT).as(e.getMessage()).isTrue();
        throw e;
      }
      transaction.commit();
    };
  }

  private void transfer(Table accounts) {
    Bytes from = account();
    long balance = accounts.get(from).value("f", "key").map(Bytes::toLong).orElse(0L);
    long amount = Math.min(balance, random.nextInt(1, 6));
    accounts.write(
        amount == balance
            ? Mutation.delete(from)
            : Mutation.put(from).value("f", "key", Bytes.of(balance - amount)));
    accounts.write(Mutation.increment(account()).value("f", "key", Bytes.of(amount)));
  }

  /** Gives each account the balance of the next, in batches that are sent ahead. */
  private static void shuffle(Table accounts) {
    List<Row> rows = accounts.scan(Scan.ALL).stream().toList();
    for (int i = 0; i < rows.size(); i++) {
      accounts.write(
          Mutation.put(rows.get(i).key())
              .value("f", "key", rows.get((i + 1) % rows.size()).cells().get(0).value()));
    }
  }

  private static long sumOf(Table accounts) {
    return accounts.scan(Scan.ALL).stream().mapToLong(row -> row.cells().get(0).counter()).sum();
  }

  @Override
  public void administer(Database database) {
    if (random.nextInt(3) == 0 && snapshots < 8) {
      database.admin().takeSnapshot(Snapshot.of("s" + snapshots++, TABLE));
    } else {
      regions.step(database.admin());
    }
  }

  @Override
  public void check(Database database) {
    assertThat(sumOf(database.table(TABLE))).isEqualTo(SUM);
    IndexChecks.check(scheduler, database, TABLE);
    Admin admin = database.admin();
    for (Snapshot snapshot : admin.snapshots()) {
      admin.cloneSnapshot(snapshot.name(), TableName.of(snapshot.name()));
      assertThat(sumOf(database.table(snapshot.name())))
          .as("the sum in %s", snapshot)
          .isEqualTo(SUM);
    }
  }

  private Bytes account() {
    return Bytes.of("" + (char) random.nextInt('a', 'k'));
  }
}
