package basalt.api;

import basalt.api.admin.Admin;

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

  /** Flushes any {@link WriteBuffer} left open, and throws if one of its writes failed. */
  @Override
  void close();
}
