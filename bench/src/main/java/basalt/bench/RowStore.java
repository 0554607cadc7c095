package basalt.bench;

import java.io.IOException;
import java.sql.SQLException;

/** A database that holds {@link NumberedRows}, and checks each that it reads. */
interface RowStore extends AutoCloseable {
  /** Writes rows in one call, which returns once they are synced. */
  void put(long first, int count) throws Exception;

  void get(long number) throws Exception;

  /** Reads all rows in order, and returns how many there are. */
  long scan() throws Exception;

  @Override
  void close() throws IOException, SQLException;
}
