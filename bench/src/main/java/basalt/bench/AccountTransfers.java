package basalt.bench;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;

/** Serializable transfers by JDBC. Each account must end with what its clients were told. */
final class AccountTransfers {
  private static final int OPENING_BALANCE = 1_000_000;
  private static final int BATCH_ROWS = 1000;
  private static final String CREDIT = "UPDATE account SET balance = balance + ? WHERE id = ?";

  private final int count;
  private final AtomicIntegerArray gains;
  private final LongAdder transfers = new LongAdder();
  private final LongAdder attempts = new LongAdder();

  AccountTransfers(int count) {
    this.count = count;
    gains = new AtomicIntegerArray(count);
  }

  Sample measure(SqlServer server) throws Exception {
    load(server.connect());
    server.finishLoad();
    int threads = server.options().threads;
    Sample sample =
        server
            .meter("transfers-" + count)
            .warmUpAndMeasure(
                threads,
                new ClientPool<>(threads, number -> server.connect().serializable())
                    .step(this::transfer));
    check(server.connect());
    System.err.printf(
        Locale.ROOT,
        "        %.3f attempts each%n",
        attempts.doubleValue() / transfers.doubleValue());
    return sample;
  }

  private void load(SqlSession session) throws SQLException {
    session.define("CREATE TABLE account (id INTEGER PRIMARY KEY, balance INTEGER)");
    for (int id = 0; id < count; id++) {
      session.batch("INSERT INTO account VALUES (?, ?)", id, OPENING_BALANCE);
      if (id % BATCH_ROWS == 0) {
        session.commit();
      }
    }
    session.commit();
  }

  private long transfer(SqlSession session) throws SQLException {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    int from = random.nextInt(count);
    int to = (from + random.nextInt(1, count)) % count;
    int amount = random.nextInt(1, 100);
    attempts.add(
        session.transact(
            false,
            () -> {
              int balance =
                  session.queryRow("SELECT balance FROM account WHERE id = ?", from).integer(0);
              Meter.check(balance >= amount, "an account has run dry");
              // In the order of the keys, so that PostgreSQL has no deadlock to wait out.
              int gainOfFirst = from < to ? -amount : amount;
              session.changeRow(CREDIT, gainOfFirst, Math.min(from, to));
              session.changeRow(CREDIT, -gainOfFirst, Math.max(from, to));
              return true;
            }));
    gains.addAndGet(from, -amount);
    gains.addAndGet(to, amount);
    transfers.increment();
    return 1;
  }

  private void check(SqlSession session) throws SQLException {
    List<SqlSession.Values> accounts = session.query("SELECT id, balance FROM account");
    Meter.check(accounts.size() == count, "accounts have come or gone");
    for (SqlSession.Values account : accounts) {
      Meter.check(
          account.integer(1) == OPENING_BALANCE + gains.get(account.integer(0)),
          "a balance is not that of its transfers");
    }
  }
}
