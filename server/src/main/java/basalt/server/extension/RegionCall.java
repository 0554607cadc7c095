package basalt.server.extension;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Scan;
import basalt.api.extension.CellReader;
import basalt.api.extension.KeptRows;
import basalt.api.extension.RegionAccess;
import basalt.api.extension.SqlFunction;
import basalt.api.index.IndexSchema;
import basalt.api.schema.TableSchema;
import basalt.storage.read.Step;
import basalt.storage.read.Steps;
import basalt.storage.region.KeptRead;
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

    default @Nullable KeptRead kept(Scan scan) {
      return null;
    }

    default long cellCount() {
      return 0;
    }
  }

  private final Source region;
  private final KeyRange range;
  private final Deadline deadline;
  private final Supplier<Database> database;
  private final SqlFunctions functions;
  private final Set<Reader> open = ConcurrentHashMap.newKeySet();
  private final Set<Kept> openKept = ConcurrentHashMap.newKeySet();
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
    return opened(new Reader(region.read(scan.withRange(range.intersect(scan.range()))), null));
  }

  private Reader opened(Reader reader) {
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
  public @Nullable KeptRows kept(Scan scan, List<IndexSchema.Column> used) {
    checkTime();
    KeptRead read = region.kept(scan.withRange(range.intersect(scan.range())));
    return read == null ? null : new Kept(read);
  }

  @Override
  public long cellCount() {
    return region.cellCount();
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
    openKept.forEach(Kept::close);
  }

  private final class Kept implements KeptRows {
    private final KeptRead read;

    Kept(KeptRead read) {
      this.read = read;
      openKept.add(this);
    }

    @Override
    public KeyRange range() {
      return read.range();
    }

    @Override
    public @Nullable Object form() {
      return read.form();
    }

    @Override
    public @Nullable List<Bytes> changedKeys(int most) {
      return read.changedKeys(most);
    }

    @Override
    public CellReader read(KeyRange part) {
      return opened(new Reader(OpenRead.of(read.read(part)), read));
    }

    @Override
    public boolean hasRoom() {
      return read.hasRoom();
    }

    @Override
    public void keep(KeyRange part, Object form, long bytes) {
      read.keep(part, form, bytes);
    }

    @Override
    public void close() {
      if (openKept.remove(this)) {
        read.close();
      }
    }
  }

  private final class Reader implements CellReader {
    private final OpenRead read;
    private final Steps rows;
    private final @Nullable KeptRead kept;

    /** The memory behind a closed read may hold other rows by now. */
    private volatile boolean isClosed;

    Reader(OpenRead read, @Nullable KeptRead kept) {
      this.kept = kept;
      this.read = read;
      this.rows = read.steps();
    }

    @Override
    public @Nullable CellView next() {
      while (!isClosed) {
        Step step = rows.advance();
        if (step == Step.CELL) {
          CellView cell = rows.cell();
          if (kept != null) {
            kept.noteExpiry(cell);
          }
          return cell;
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
