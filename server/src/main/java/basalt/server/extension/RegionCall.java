package basalt.server.extension;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Scan;
import basalt.api.extension.CellReader;
import basalt.api.extension.RegionAccess;
import basalt.api.extension.SqlFunction;
import basalt.api.schema.TableSchema;
import basalt.storage.read.Step;
import basalt.storage.read.Steps;
import basalt.wire.request.Deadline;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call's access to its region. Closing it closes the readers that were left open. */
final class RegionCall implements RegionAccess, AutoCloseable {
  /** A real region, or the virtual one of a salted table. */
  interface Source {
    TableSchema schema();

    KeyRange range();

    OpenRead read(Scan scan);

    List<Bytes> cutPoints(KeyRange range, int parts);
  }

  private final Source region;
  private final KeyRange range;
  private final Deadline deadline;
  private final Supplier<Database> database;
  private final SqlFunctions functions;
  private final Set<Reader> open = ConcurrentHashMap.newKeySet();
  private volatile boolean isOver;

  RegionCall(
      Source region,
      KeyRange asked,
      Deadline deadline,
      Supplier<Database> database,
      SqlFunctions functions) {
    this.functions = functions;
    this.region = region;
    this.range = region.range().intersect(asked);
    this.deadline = deadline;
    this.database = database;
  }

  @Override
  public TableSchema schema() {
    return region.schema();
  }

  @Override
  public KeyRange range() {
    return range;
  }

  @Override
  public CellReader read(Scan scan) {
    Reader reader = new Reader(region.read(scan.withRange(range.intersect(scan.range()))));
    open.add(reader);
    try {
      checkTime();
      return reader;
    } catch (BasaltException e) {
      reader.close();
      throw e;
    }
  }

  @Override
  public List<Bytes> cutPoints(int parts) {
    return region.cutPoints(range, parts);
  }

  @Override
  public Database database() {
    return database.get();
  }

  @Override
  public Bytes withFunctions(Function<SqlFunction.Loader, Bytes> work) {
    return functions.run(work, deadline);
  }

  private void checkTime() {
    if (isOver || deadline.remainingMillis() == 0) {
      throw ErrorCode.DEADLINE_EXCEEDED.exception(
          "A call to a region of %s is over, or has passed its %d ms.",
          schema().name(), deadline.timeout().toMillis());
    }
  }

  @Override
  public void close() {
    isOver = true;
    open.forEach(Reader::close);
  }

  private final class Reader implements CellReader {
    private final OpenRead read;
    private final Steps rows;

    /** The memory behind a closed read may hold other rows by now. */
    private volatile boolean isClosed;

    Reader(OpenRead read) {
      this.read = read;
      this.rows = read.steps();
    }

    @Override
    public @Nullable CellView next() {
      while (!isClosed) {
        Step step = rows.advance();
        if (step == Step.CELL) {
          return rows.cell();
        }
        if (step != Step.PAUSE) {
          return null;
        }
        checkTime();
      }
      throw ErrorCode.INVALID_ARGUMENT.exception("The reader has been closed.");
    }

    @Override
    public void wantOnly(Set<Bytes> families) {
      rows.wantOnly(families);
    }

    @Override
    public void skipRestOfRow() {
      rows.endRowEarly();
      CellView skipped;
      do {
        skipped = next();
      } while (skipped != null);
    }

    @Override
    public void skipTo(Bytes row) {
      rows.skipRowsTo(row);
    }

    @Override
    public void close() {
      if (open.remove(this)) {
        isClosed = true;
        read.closer().run();
      }
    }
  }
}
