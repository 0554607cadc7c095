package basalt.wire.data;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.api.Scan;
import basalt.wire.Protos;
import basalt.wire.request.Deadline;
import basalt.wire.request.Dispatcher;
import basalt.wire.request.EndpointCall;
import basalt.wire.request.Page;
import basalt.wire.request.PageEnd;
import basalt.wire.request.PageLimits;
import basalt.wire.request.PageSink;
import basalt.wire.request.Request;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import org.apache.hbase.thirdparty.com.google.protobuf.UnknownFieldSet;
import org.jspecify.annotations.Nullable;

/** One region's part of an {@code AggregateService} call. The client combines the parts. */
final class Aggregation<T extends Comparable<T>> implements PageSink {
  private static final int INTERPRETER = 1;
  private static final int SCAN = 2;
  private static final int FIRST_PART = 1;
  private static final int SECOND_PART = 2;

  private enum Method {
    ROWNUM,
    MIN,
    MAX,
    SUM,
    AVG,
    STD,
    MEDIAN
  }

  private final Method method;
  private final ColumnInterpreter<T> numbers;

  /** For a weighted median, the column of weights. */
  private final @Nullable Bytes weightColumn;

  private long rows;
  private @Nullable T value;
  private T rowSum;

  /** The sum of the rows' squares, or of the weights. */
  private T secondSum;

  private Aggregation(Method method, ColumnInterpreter<T> numbers, @Nullable Bytes weightColumn) {
    this.method = method;
    this.numbers = numbers;
    this.weightColumn = weightColumn;
    this.rowSum = numbers.zero();
    this.secondSum = numbers.zero();
  }

  /** Gives up when the client does. */
  static UnknownFieldSet run(
      Dispatcher dispatcher, Bytes region, EndpointCall call, Deadline deadline)
      throws InvalidProtocolBufferException {
    String methodName = call.method();
    UnknownFieldSet request = UnknownFieldSet.parseFrom(call.request().array());
    long timeoutMillis = deadline.timeout().toMillis();
    Method method =
        Arrays.stream(Method.values())
            .filter(known -> methodName.equalsIgnoreCase("Get" + known))
            .findFirst()
            .orElseThrow(
                () ->
                    ErrorCode.UNSUPPORTED.exception(
                        "Basalt has no endpoint AggregateService.%s.",
                        Bytes.of(methodName).brief()));
    Scan scan = ReadMessages.toScan(ClientProtos.Scan.parseFrom(Endpoints.field(request, SCAN)));
    List<Bytes> columns =
        scan.selection().columns().values().stream().findFirst().orElse(List.of());
    ColumnInterpreter<?> numbers =
        method == Method.ROWNUM
            ? ColumnInterpreter.LONG
            : ColumnInterpreter.named(Endpoints.field(request, INTERPRETER).toStringUtf8());
    Aggregation<?> aggregation =
        new Aggregation<>(
            method,
            numbers,
            method == Method.MEDIAN && columns.size() > 1 ? columns.get(columns.size() - 1) : null);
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
              new Request.OpenScan(
                  region,
                  scan.withRange(scan.range().intersect(call.range())),
                  limits,
                  aggregation),
              deadline);
      while (page.end() == PageEnd.FULL) {
        page =
            dispatcher.call(
                new Request.NextPage(page.scannerId(), -1, limits, aggregation), deadline);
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
    return aggregation.response();
  }

  @Override
  public void add(CellView cell) {
    T number =
        method == Method.ROWNUM ? null : numbers.parse().apply(cell.copyValue()).orElse(null);
    if (number == null) {
      return;
    }
    if (weightColumn != null && cell.compareQualifier(weightColumn) == 0) {
      secondSum = numbers.add().apply(secondSum, number);
    } else if (value == null) {
      value = number;
    } else if (method == Method.MIN || method == Method.MAX) {
      value = (number.compareTo(value) < 0) == (method == Method.MIN) ? number : value;
    } else {
      value = numbers.add().apply(value, number);
    }
    if (method == Method.STD) {
      rowSum = numbers.add().apply(rowSum, number);
    }
  }

  @Override
  public void endResult(int cells, boolean rowGoesOn) {
    rows++;
    if (method == Method.STD) {
      secondSum = numbers.add().apply(secondSum, numbers.multiply().apply(rowSum, rowSum));
      rowSum = numbers.zero();
    }
  }

  private UnknownFieldSet response() {
    ByteString rowCount = Protos.byteString(Bytes.of(rows));
    ByteString result = encode(value == null ? numbers.zero() : value);
    List<ByteString> firstPart =
        switch (method) {
          case ROWNUM -> List.of(rowCount);
          case MIN, MAX, SUM, AVG -> value == null ? List.of() : List.of(result);
          case STD -> value == null ? List.of() : List.of(result, encode(secondSum));
          case MEDIAN -> List.of(result, weightColumn == null ? result : encode(secondSum));
        };
    UnknownFieldSet.Builder response = UnknownFieldSet.newBuilder();
    firstPart.forEach(part -> response.mergeLengthDelimitedField(FIRST_PART, part));
    if (value != null && (method == Method.AVG || method == Method.STD)) {
      response.mergeLengthDelimitedField(SECOND_PART, rowCount);
    }
    return response.build();
  }

  private ByteString encode(T number) {
    return numbers.toMessage().apply(number).toByteString();
  }
}
