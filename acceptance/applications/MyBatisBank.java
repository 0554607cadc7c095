package applications;

import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.datasource.pooled.PooledDataSource;
import org.apache.ibatis.exceptions.PersistenceException;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.session.TransactionIsolationLevel;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;

/** Uses a mapper of MyBatis on its own pool. Takes a URL, and says how each case has ended. */
public class MyBatisBank {
  public record Account(int id, String owner, int balance) {
    @Override
    public String toString() {
      return owner + "=" + balance;
    }
  }

  public interface Accounts {
    @Update("CREATE TABLE account (id INTEGER PRIMARY KEY, owner VARCHAR, balance INTEGER)")
    void create();

    @Insert("INSERT INTO account (id, owner, balance) VALUES (#{id}, #{owner}, #{balance})")
    int open(Account account);

    @Update("UPDATE account SET owner = #{owner}, balance = #{balance} WHERE id = #{id}")
    int save(Account account);

    @Delete("DELETE FROM account WHERE id = #{id}")
    int close(int id);

    @Select("SELECT * FROM account WHERE id = #{id} FOR UPDATE")
    Account lock(int id);

    @Select("SELECT * FROM account ORDER BY id")
    List<Account> all();
  }

  private static SqlSessionFactory sessions;

  public static void main(String[] arguments) {
    Configuration settings =
        new Configuration(
            new Environment(
                "bank",
                new JdbcTransactionFactory(),
                new PooledDataSource("basalt.jdbc.Driver", arguments[0], null)));
    settings.addMapper(Accounts.class);
    sessions = new SqlSessionFactoryBuilder().build(settings);
    commit("create", sessions.openSession(), Accounts::create);
    commit(
        "batch",
        sessions.openSession(ExecutorType.BATCH),
        accounts -> {
          accounts.open(new Account(1, "ada", 100));
          accounts.open(new Account(2, "blaise", 100));
          accounts.open(new Account(3, null, 0));
        });
    commit(
        "duplicate",
        sessions.openSession(),
        accounts -> {
          accounts.close(3);
          accounts.open(new Account(2, "carl", 0));
        });
    commit(
        "changes",
        sessions.openSession(TransactionIsolationLevel.SERIALIZABLE),
        accounts -> {
          List<Integer> counts =
              List.of(
                  accounts.save(new Account(1, "ada", 90)),
                  accounts.save(new Account(9, "nobody", 0)),
                  accounts.close(3));
          System.out.println("> its own: " + counts + " " + accounts.all());
        });
    commit(
        "loser",
        sessions.openSession(TransactionIsolationLevel.SERIALIZABLE),
        accounts -> {
          Account read = accounts.all().get(1);
          commit(
              "winner",
              sessions.openSession(),
              rival -> rival.save(new Account(2, "blaise", rival.lock(2).balance + 10)));
          accounts.save(new Account(2, "blaise", read.balance + 1));
        });
  }

  private static void commit(String name, SqlSession session, Consumer<Accounts> work) {
    String end = "done";
    try (session) {
      work.accept(session.getMapper(Accounts.class));
      session.commit();
    } catch (PersistenceException e) {
      e.printStackTrace();
      end = ((SQLException) e.getCause()).getSQLState();
    }
    try (SqlSession reader = sessions.openSession()) {
      System.out.println("> " + name + ": " + end + " " + reader.getMapper(Accounts.class).all());
    }
  }
}
