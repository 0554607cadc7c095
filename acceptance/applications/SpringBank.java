package applications;

import com.zaxxer.hikari.HikariDataSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/**
 * Uses Spring's annotation on a pool of HikariCP. Takes a URL, and says how each case has ended.
 */
@Configuration
@EnableTransactionManagement
public class SpringBank {
  /** The kinds of transaction, as an application would declare them. */
  public static class Transactions {
    @Transactional
    public void usual(Runnable work) {
      work.run();
    }

    @Transactional(isolation = Isolation.SERIALIZABLE, timeout = 60)
    public void serializable(Runnable work) {
      work.run();
    }

    @Transactional(isolation = Isolation.REPEATABLE_READ, readOnly = true)
    public void reading(Runnable work) {
      work.run();
    }

    @Transactional(propagation = Propagation.NESTED)
    public void nested(Runnable work) {
      work.run();
    }

    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public void separate(Runnable work) {
      work.run();
    }
  }

  private static String url;
  private static JdbcTemplate jdbc;
  private static Transactions in;

  @Bean
  DataSource pool() {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(4);
    return pool;
  }

  @Bean
  JdbcTransactionManager transactionManager(DataSource pool) {
    return new JdbcTransactionManager(pool);
  }

  @Bean
  Transactions transactions() {
    return new Transactions();
  }

  public static void main(String[] arguments) {
    url = arguments[0];
    try (var context = new AnnotationConfigApplicationContext(SpringBank.class)) {
      jdbc = new JdbcTemplate(context.getBean(DataSource.class));
      in = context.getBean(Transactions.class);
      jdbc.execute("CREATE TABLE account (id INTEGER PRIMARY KEY, balance INTEGER)");
      tryFailures();
      tryPropagation();
      tryIsolation();
    }
  }

  private static void tryFailures() {
    report(
        "commit",
        () ->
            in.usual(
                () -> {
                  open(1);
                  open(2);
                }));
    report(
        "two updates of a row",
        () ->
            in.usual(
                () -> {
                  credit(1, 5);
                  credit(1, 5);
                }));
    report(
        "exception",
        () ->
            in.usual(
                () -> {
                  credit(1, 7);
                  fail();
                }));
    report(
        "duplicate",
        () ->
            in.usual(
                () -> {
                  credit(1, 7);
                  open(2);
                }));
  }

  private static void tryPropagation() {
    report(
        "nested",
        () ->
            in.serializable(
                () -> {
                  credit(1, 10);
                  report(
                      "savepoint",
                      () ->
                          in.nested(
                              () -> {
                                credit(2, 7);
                                fail();
                              }));
                }));
    report(
        "separate",
        () ->
            in.usual(
                () -> {
                  credit(1, 7);
                  in.separate(() -> credit(2, 10));
                  fail();
                }));
  }

  private static void tryIsolation() {
    report(
        "after the snapshot",
        () ->
            in.reading(
                () -> {
                  balances();
                  report("snapshot", () -> CompletableFuture.runAsync(() -> credit(2, 10)).join());
                }));
    report(
        "rivals",
        () ->
            IntStream.range(0, 4)
                .mapToObj(
                    rival ->
                        CompletableFuture.runAsync(
                            () -> IntStream.range(0, 25).forEach(i -> transferOne()),
                            work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join));
  }

  /** Writes back what it has read, so a lost update would show. */
  private static void transferOne() {
    while (true) {
      try {
        in.serializable(
            () -> {
              List<Integer> balances = balances();
              jdbc.update("UPDATE account SET balance = ? WHERE id = 1", balances.get(0) - 1);
              jdbc.update("UPDATE account SET balance = ? WHERE id = 2", balances.get(1) + 1);
            });
        return;
      } catch (ConcurrencyFailureException e) {
        // Spring knows a conflict by its SQLState. Any other failure ends the case.
      }
    }
  }

  private static void report(String name, Runnable work) {
    String end = "done";
    try {
      work.run();
    } catch (RuntimeException e) {
      e.printStackTrace();
      end = e.getClass().getSimpleName();
    }
    System.out.println("> " + name + ": " + end + " " + balances());
  }

  private static void open(int id) {
    jdbc.update("INSERT INTO account (id, balance) VALUES (?, 100)", id);
  }

  private static void credit(int id, int amount) {
    jdbc.update("UPDATE account SET balance = balance + ? WHERE id = ?", amount, id);
  }

  private static List<Integer> balances() {
    return jdbc.queryForList("SELECT balance FROM account ORDER BY id", Integer.class);
  }

  private static void fail() {
    throw new IllegalStateException("The application gives up.");
  }
}
