package basalt.sql.region;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Selection;
import basalt.api.TimeRange;
import basalt.api.extension.Endpoint;
import basalt.api.extension.RegionAccess;
import basalt.api.schema.SqlOption;
import basalt.runtime.Budget;
import basalt.runtime.Clock;
import basalt.runtime.Heap;
import basalt.runtime.NodeRuntime;
import basalt.runtime.RuntimeUser;
import basalt.sql.exec.Batches;
import basalt.sql.exec.Execution;
import basalt.sql.exec.ReadView;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Expr;
import basalt.sql.expr.UserCall;
import basalt.sql.spill.StatementMemory;
import basalt.sql.spill.Workspace;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import basalt.sql.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Runs a {@link Fragment} on a region for a short while. It answers with a page of rows and with
 * the keys that are left, so a region keeps nothing between calls, and a query that nobody wants
 * any more just ends.
 */
public final class SqlEndpoint implements Endpoint, RuntimeUser {
  static final String NAME = SqlOption.ENDPOINT;

  /** The name holds the version of the messages. */
  static final String METHOD = "read5";

  private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** A read that takes longer than this is worth sharing between cores. */
  private static final long TRIAL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private static final int HEADER_BYTES = 256;

  private static final int PIECES = 2 * NodeRuntime.CORES;
  private static final long MAX_STATE_BYTES = Math.min(16 << 20, Heap.MAX_BYTES / 32 / PIECES);
  private static final StatementMemory UNBOUNDED =
      new StatementMemory(Budget.alone(Long.MAX_VALUE), Budget.alone(Heap.MAX_BYTES));

  private Clock clock = Clock.SYSTEM;

  @Override
  public void use(NodeRuntime runtime) {
    clock = runtime.clock();
  }

  @Override
  public String name() {
    return NAME;
  }

  static Bytes request(
      Bytes fragment, Selection view, List<KeyRange> ranges, int pageBytes, boolean mayCut) {
    return new Packer()
        .raw(fragment)
        .count(view.timeRange().to())
        .list(
            view.attributes().entrySet(),
            (attribute, out) -> out.text(attribute.getKey()).bytes(attribute.getValue()))
        .list(ranges, SqlEndpoint::pack)
        .count(pageBytes)
        .flag(mayCut)
        .toBytes();
  }

  /** An answer is a failure; or the ranges left in key order, and a batch. */
  @Override
  public Bytes call(RegionAccess region, String method, Bytes request) {
    Unpacker in = new Unpacker(request.array());
    if (method.equals(FunctionCall.METHOD)) {
      return region.withFunctions(loader -> orFailure(() -> FunctionCall.answer(in, loader)));
    }
    if (method.equals(RegionSample.METHOD)) {
      return RegionSample.answer(region, in);
    }
    if (!method.equals(METHOD)) {
      throw ErrorCode.UNSUPPORTED.exception(
          "This node runs another version of Basalt's SQL than its caller.");
    }
    return orFailure(
        () -> {
          Fragment fragment = Fragment.unpack(in);
          return fragment.contains(node -> node.is(UserCall.USER_CALL))
              ? region.withFunctions(
                  loader ->
                      orFailure(
                          () -> read(region, fragment, in, call -> UserCall.load(call, loader))))
              : read(region, fragment, in, Environment.NONE::function);
        });
  }

  private static Bytes orFailure(Supplier<Bytes> work) {
    try {
      return work.get();
    } catch (SqlFailure e) {
      Packer out = new Packer().flag(false);
      e.pack(out);
      return out.toBytes();
    }
  }

  private Bytes read(
      RegionAccess region,
      Fragment fragment,
      Unpacker in,
      Function<Expr.Call, Function<List<Value>, Value>> functions) {
    Selection.Builder view = Selection.builder().timeRange(new TimeRange(0, in.longCount()));
    for (int left = in.count(); left > 0; left--) {
      view.attribute(in.text(), in.bytes());
    }
    List<KeyRange> ranges = in.list(SqlEndpoint::unpack);
    long pageBytes = Math.min(in.count(), MAX_STATE_BYTES);
    boolean mayCut = in.flag();
    long deadline = clock.nanos() + (mayCut ? TRIAL_NANOS : SLICE_NANOS);
    Selection selection = fragment.select(view);
    try (Execution execution =
        new Execution(
            new ReadView(region.database(), false, Cell.LATEST, Optional::empty),
            UNBOUNDED,
            new Value[0],
            Execution.Watch.NONE)) {
      execution.setFunctions(functions);
      BooleanSupplier isLate = () -> clock.nanos() - deadline > 0;
      BooleanSupplier isFull = new Growth(execution.workspace());
      // Several ranges are short as a rule, unless the trial has not got through them.
      RegionScan scan =
          ColumnScan.suits(fragment) && (ranges.size() == 1 || !mayCut)
              ? ColumnScan.start(
                  fragment,
                  new Chunks(region, selection, fragment),
                  ranges.stream()
                      .map(region.range()::intersect)
                      .filter(range -> !range.isEmpty())
                      .collect(Collectors.toCollection(ArrayDeque::new)),
                  execution,
                  clock,
                  () -> isLate.getAsBoolean() || isFull.getAsBoolean())
              : null;
      if (scan == null) {
        scan =
            RegionScan.of(
                new RegionRows(region, selection, fragment, execution, ranges, isLate, isFull),
                fragment,
                execution);
      }
      Batch page = fill(fragment.over(scan, execution), fragment, pageBytes);
      long bytes = bytesOf(page);
      boolean cuts =
          mayCut
              && (!fragment.streamsInOrder()
                  || (bytes < pageBytes && page.size() < fragment.limit()));
      List<KeyRange> pieces =
          scan.remainder(region.range())
              .map(range -> cuts ? cut(range, region.cutPoints(PIECES)) : List.of(range))
              .orElse(List.of());
      Packer out =
          new Packer((int) bytes + HEADER_BYTES).flag(true).list(pieces, SqlEndpoint::pack);
      page.pack(out);
      return out.toBytes();
    }
  }

  private static Batch fill(Batches batches, Fragment fragment, long pageBytes) {
    List<Batch> parts = new ArrayList<>();
    long bytes = 0;
    while (bytes < pageBytes || !fragment.streams()) {
      Batch batch = batches.next();
      if (batch == null) {
        break;
      }
      parts.add(batch.compact());
      bytes += bytesOf(parts.get(parts.size() - 1));
    }
    return parts.size() == 1 ? parts.get(0) : Batch.concat(parts, fragment.width());
  }

  /** Rows with no columns count too. */
  private static long bytesOf(Batch batch) {
    return batch.memoryBytes() + batch.size();
  }

  private static List<KeyRange> cut(KeyRange range, List<Bytes> points) {
    List<KeyRange> pieces = new ArrayList<>();
    Bytes start = range.start();
    for (Bytes point : points) {
      if (range.contains(point) && !point.equals(start)) {
        pieces.add(new KeyRange(start, point));
        start = point;
      }
    }
    pieces.add(new KeyRange(start, range.end()));
    return pieces;
  }

  private static void pack(KeyRange range, Packer out) {
    out.bytes(range.start()).bytes(range.end());
  }

  static KeyRange unpack(Unpacker in) {
    return new KeyRange(in.bytes(), in.bytes());
  }

  /**
   * Whether the rows have made the operators too large. What a join holds before the first does not
   * count.
   */
  private static final class Growth implements BooleanSupplier {
    private final Workspace workspace;
    private long firstBytes = -1;

    Growth(Workspace workspace) {
      this.workspace = workspace;
    }

    @Override
    public boolean getAsBoolean() {
      firstBytes = firstBytes < 0 ? workspace.usedBytes() : firstBytes;
      return workspace.usedBytes() - firstBytes > MAX_STATE_BYTES;
    }
  }
}
