package basalt.server.dispatch;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.wire.request.Aggregation;
import basalt.wire.request.Aggregation.Kind;
import basalt.wire.request.Deadline;
import basalt.wire.request.Dispatcher;
import basalt.wire.request.Page;
import basalt.wire.request.PageEnd;
import basalt.wire.request.PageLimits;
import basalt.wire.request.PageSink;
import basalt.wire.request.Request;
import org.jspecify.annotations.Nullable;

/**
 * Folds a region's cells into its part of an aggregate. It scans as the caller, so every
 * interceptor sees those reads.
 */
final class AggregateHandler<T extends Number & Comparable<T>> implements PageSink {
  private final Kind kind;
  private final ColumnInterpreter<T> numbers;

  private final @Nullable Bytes weightColumn;

  private long rows;
  private @Nullable T value;
  private T rowSum;

  /** The sum of the rows' squares, or of the weights. */
  private T secondSum;

  private AggregateHandler(Aggregation aggregation, ColumnInterpreter<T> numbers) {
    this.kind = aggregation.kind();
    this.numbers = numbers;
    this.weightColumn = aggregation.weightColumn();
    this.rowSum = numbers.zero();
    this.secondSum = numbers.zero();
  }

  /** Gives up when the client does. */
  static Aggregation.Part run(Dispatcher dispatcher, Request.Aggregate request, Deadline deadline) {
    long timeoutMillis = deadline.timeout().toMillis();
    AggregateHandler<?> fold =
        new AggregateHandler<>(
            request.aggregation(), ColumnInterpreter.of(request.aggregation().numbers()));
    PageLimits limits =
        new PageLimits(
            Integer.MAX_VALUE,
            Integer.MAX_VALUE,
            Integer.MAX_VALUE,
            Long.MAX_VALUE,
            true,
            timeoutMillis);
    try {
      Page page =
          dispatcher.call(
              new Request.OpenScan(request.region(), request.scan(), limits, fold), deadline);
      while (page.end() == PageEnd.FULL) {
        page = dispatcher.call(new Request.NextPage(page.scannerId(), -1, limits, fold), deadline);
      }
      if (page.end() == PageEnd.TIME_UP) {
        dispatcher.call(new Request.CloseScan(page.scannerId()), deadline);
        throw ErrorCode.DEADLINE_EXCEEDED.exception(
            "The aggregate took over the call's %d ms. Narrow the scan, or raise"
                + " hbase.rpc.timeout.",
            timeoutMillis);
      }
    } catch (ArithmeticException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The aggregate overflows a long. Use BigDecimalColumnInterpreter.");
    }
    return fold.part();
  }

  @Override
  public void add(CellView cell) {
    T number = kind == Kind.ROWNUM ? null : numbers.parse().apply(cell.copyValue()).orElse(null);
    if (number == null) {
      return;
    }
    if (weightColumn != null && cell.compareQualifier(weightColumn) == 0) {
      secondSum = numbers.add().apply(secondSum, number);
    } else if (value == null) {
      value = number;
    } else if (kind == Kind.MIN || kind == Kind.MAX) {
      value = (number.compareTo(value) < 0) == (kind == Kind.MIN) ? number : value;
    } else {
      value = numbers.add().apply(value, number);
    }
    if (kind == Kind.STD) {
      rowSum = numbers.add().apply(rowSum, number);
    }
  }

  @Override
  public void endResult(int cells, boolean rowGoesOn) {
    rows++;
    if (kind == Kind.STD) {
      secondSum = numbers.add().apply(secondSum, numbers.multiply().apply(rowSum, rowSum));
      rowSum = numbers.zero();
    }
  }

  private Aggregation.Part part() {
    return new Aggregation.Part(
        rows, value != null, value == null ? numbers.zero() : value, secondSum);
  }
}
