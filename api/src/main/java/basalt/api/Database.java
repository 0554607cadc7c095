package basalt.api;

import basalt.api.admin.Admin;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A Basalt database, in this process or across the network. Get one from {@code
 * basalt.client.Basalt}, share it between threads, and close it when the program ends.
 */
public interface Database extends AutoCloseable {
  Admin admin();

  /** Returns a handle, which costs nothing. A table that does not exist fails at first use. */
  Table table(TableName name);

  default Table table(String name) {
    return table(TableName.of(name));
  }

  /** Starts a transaction, which sees every write that has been acknowledged. */
  Transaction begin();

  /** Starts one that refuses writes, and so need not keep track of what it reads. */
  Transaction beginReading();

  /**
   * Runs work in a transaction, commits it, and returns its result. After a conflict it runs the
   * work again, so that should have no effects outside the transaction. It gives up after a minute
   * and seven runs. The snapshot is taken at the first read.
   */
  <T extends @Nullable Object> T transact(Function<Transaction, T> work);

  /** Flushes any {@link WriteBuffer} left open, and throws if one of its writes failed. */
  @Override
  void close();
}
