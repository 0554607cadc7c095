package basalt.simulation.work;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Transaction;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import basalt.client.Basalt;
import basalt.simulation.schedule.SeededScheduler;
import basalt.wire.client.Transport;
import java.time.Duration;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Rows take and give up a few seats, and no two may ever have the same. Either a unique index sees
 * to that, or each transaction first looks the seat up in a plain index.
 */
public final class SeatWorkload implements Workload {
  private static final TableName TABLE = TableName.of("seats");
  private static final String INDEX = "by_seat";

  private final SeededScheduler scheduler;
  private final RandomGenerator random;
  private final RegionSteps regions;
  private final boolean isUnique;

  public SeatWorkload(SeededScheduler scheduler) {
    this.scheduler = scheduler;
    random = scheduler.random();
    regions = new RegionSteps(random, TABLE, this::row);
    isUnique = random.nextBoolean();
  }

  @Override
  public void prepare(Database database) {
    regions.create(database.admin(), random.nextInt(4) == 0);
    IndexSchema index = IndexSchema.on(INDEX, RegionSteps.INDEXED);
    database
        .admin()
        .createIndex(
            TABLE, isUnique ? index.asUnique() : random.nextInt(3) == 0 ? index.asLocal() : index);
    database.admin().awaitIndex(TABLE, INDEX);
  }

  @Override
  public Runnable client(Transport transport) {
    Database database = Basalt.over(transport);
    Duration timeout = Duration.ofMillis(200 << random.nextInt(5));
    return () -> {
      int kind = random.nextInt(8);
      if (kind < 2) {
        database.table(TABLE).withTimeout(timeout).write(Mutation.delete(row()));
      } else if (kind < 5 && isUnique) {
        database.table(TABLE).withTimeout(timeout).write(seating(row(), seat()));
      } else {
        try (Transaction transaction = database.begin().withTimeout(timeout)) {
          work(kind, transaction);
          transaction.commit();
        }
      }
    };
  }

  private void work(int kind, Transaction transaction) {
    Table seats = transaction.table(TABLE);
    if (kind == 7) {
      checkSeats(seats);
    } else if (isUnique) {
      if (random.nextInt(3) == 0) {
        transaction.inKeyOrder(0);
      }
      Stream.generate(this::row)
          .limit(3)
          .distinct()
          .sorted()
          .forEach(row -> seats.write(seating(row, seat())));
    } else {
      Bytes seat = seat();
      if (seats.scan(IndexScan.of(INDEX, seat)).stream().findAny().isEmpty()) {
        seats.write(seating(row(), seat));
      }
    }
  }

  private static Mutation.Builder seating(Bytes row, Bytes seat) {
    return Mutation.put(row).value("f", "key", seat);
  }

  private static void checkSeats(Table seats) {
    List<Row> rows = seats.scan(Scan.ALL).stream().toList();
    assertThat(rows).extracting(row -> row.cells().get(0).value()).doesNotHaveDuplicates();
    assertThat(seats.scan(IndexScan.of(INDEX)).stream()).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Override
  public void administer(Database database) {
    regions.step(database.admin());
  }

  @Override
  public void check(Database database) {
    checkSeats(database.table(TABLE));
    IndexChecks.check(scheduler, database, TABLE);
  }

  private Bytes row() {
    return Bytes.of("" + (char) random.nextInt('a', 'k'));
  }

  private Bytes seat() {
    return Bytes.of("seat " + random.nextInt(6));
  }
}
