package basalt.sql.write;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.WriteBuffer;
import basalt.sql.exec.Execution;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Where the writes of one commit go. Those to one row happen in order. */
public final class CommitWrites implements AutoCloseable {
  private final Database database;
  private final Execution.Watch watch;
  private final boolean isSingle;
  private final Map<TableName, WriteBuffer> buffers = new HashMap<>();

  /** A single write is not worth a buffer. */
  CommitWrites(Database database, Execution.Watch watch, boolean isSingle) {
    this.database = database;
    this.watch = watch;
    this.isSingle = isSingle;
  }

  void send(TableName table, Write write) {
    if (isSingle) {
      database.table(table).write(write);
    } else {
      buffers.computeIfAbsent(table, name -> database.table(name).buffer()).add(write);
    }
  }

  /** Returns a table, once it has all that was sent to it. */
  Table settled(TableName table) {
    Optional.ofNullable(buffers.get(table)).ifPresent(WriteBuffer::flush);
    return database.table(table);
  }

  void checkTime() {
    watch.check();
  }

  /** Waits for all writes, and throws if any failed. */
  @Override
  public void close() {
    BasaltException failure = null;
    for (WriteBuffer buffer : buffers.values()) {
      try {
        buffer.close();
      } catch (BasaltException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
