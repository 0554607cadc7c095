package basalt.gateway.rest;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.TimeRange;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.UrlPath;
import basalt.gateway.rows.TableViews;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The part of a path that names cells: {@code ROWS/COLUMNS/TIME}. The rows are {@code key}, {@code
 * start,end} or {@code prefix*}, and the time is {@code end} or {@code start,end}.
 *
 * @param range absent if the path names one row
 * @param columns in order
 */
record RowPath(Bytes row, Optional<KeyRange> range, List<Bytes> columns, TimeRange time) {
  static RowPath of(GatewayRequest request) {
    return parse(request.variable("rows"), request);
  }

  static RowPath parse(String escaped, GatewayRequest request) {
    List<String> parts = List.of(escaped.split("/", -1));
    if (parts.size() > 3) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A path takes ROW/COLUMNS/TIME. Write a slash in a key as %%2F.");
    }
    Function<String, Bytes> decoder = decoderOf(request);
    String[] keys = parts.get(0).split(",", 2);
    boolean isPrefix = keys.length == 1 && keys[0].endsWith("*");
    Bytes row = decoder.apply(isPrefix ? keys[0].substring(0, keys[0].length() - 1) : keys[0]);
    Optional<KeyRange> range =
        keys.length == 2
            ? Optional.of(TableViews.between(row, decoder.apply(keys[1]), false))
            : isPrefix ? Optional.of(KeyRange.prefix(row)) : Optional.empty();
    return new RowPath(
        row,
        range,
        parts.size() < 2
            ? List.of()
            : Stream.of(parts.get(1).split(",", -1))
                .filter(column -> !column.isEmpty())
                .map(decoder)
                .sorted()
                .toList(),
        parts.size() < 3 ? TimeRange.ALL : timeOf(UrlPath.decode(parts.get(2)).toText()));
  }

  private static Function<String, Bytes> decoderOf(GatewayRequest request) {
    String encoding = request.header("Encoding").or(() -> request.target().text("e")).orElse("");
    if (!encoding.isEmpty() && !encoding.matches("(b(ase)?64(url|basic)?)?")) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Keys can be encoded as b64, but not as '%s'.", Bytes.of(encoding).brief());
    }
    return encoding.isEmpty()
        ? UrlPath::decode
        : text ->
            UrlPath.base64("A key or column", UrlPath.decode(text).toText().replace(' ', '+'));
  }

  private static TimeRange timeOf(String text) {
    List<Long> ends =
        Stream.of(text.split(",", 2))
            .map(end -> UrlPath.number("A timestamp", end, 0, Long.MAX_VALUE))
            .toList();
    return new TimeRange(ends.size() == 2 ? ends.get(0) : 0, ends.get(ends.size() - 1));
  }

  /** Returns the row of a write, or one of a multiget. */
  Bytes oneRow() {
    if (range.isPresent()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "This takes a row, not a range. Write a comma in a key as %%2C, and a star as %%2A.");
    }
    return row;
  }

  /** Returns the timestamp of a write. */
  long timestamp() {
    if (time.from() != 0) {
      throw ErrorCode.INVALID_ARGUMENT.exception("A write takes one timestamp, not a range.");
    }
    return time.to();
  }
}
