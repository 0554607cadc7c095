package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Change;
import basalt.api.ChangeCursor;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.changes.ChangePage;
import basalt.api.schema.ChangeStream;
import basalt.storage.layout.RegionLayout;
import basalt.storage.layout.StreamLayout;
import basalt.storage.manifest.ChangeHistory;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads a region's part of its table's change stream. Calls may block. Safe for many threads. */
public final class RegionStream {

  private final Region region;
  private final RegionState state;
  private final StreamEnd end;

  RegionStream(Region region, RegionState state, StreamEnd end) {
    this.region = region;
    this.state = state;
    this.end = end;
  }

  /** Returns an empty page that ends at the present. */
  public ChangePage locate() throws IOException {
    long identity = streamOf(state.view().layout).definition().identity();
    return new ChangePage(identity, state.info.id(), List.of(), end.request(false).await(), false);
  }

  /** Returns the next changes of some rows, with only the cells of some families. */
  public ChangePage read(ChangePage.Request request, KeyRange rows, Set<Bytes> families)
      throws IOException {
    ChangeCursor from = request.from();
    requireStream(state.view().layout, request);
    ChangeCursor last = end.request(false).await();
    List<ChangeHistory.Truncation> truncations =
        requireKept(request).within(rows).truncations().stream()
            .filter(one -> !ChangeCursor.at(one.millis()).isBefore(from))
            .toList();
    ChangeCursor truncated =
        truncations.isEmpty() ? last : ChangeCursor.at(truncations.get(0).millis());
    List<Change> changes = new ArrayList<>();
    ChangeCursor next = from;
    if (from.isBefore(truncated)) {
      long oldestMillis =
          state.resources.clock().millis()
              - requireStream(state.view().layout, request).definition().retentionMillis();
      ChangeScan.Page page =
          new ChangeScan(region, state, (row, place) -> rows.contains(row), families, false)
              .read(from, truncated);
      if (!page.changes().isEmpty() && page.changes().get(0).committedMillis() < oldestMillis) {
        throw expired(request, oldestMillis);
      }
      changes.addAll(page.changes());
      next = page.next();
      // Whatever the read could not find had been noted as dropped before it began.
      requireKept(request);
    } else if (!truncations.isEmpty()) {
      truncations.stream()
          .filter(one -> one.millis() == truncated.millis())
          .forEach(
              one ->
                  changes.add(
                      new Change.Truncation(one.range(), state.info.bucket(), one.millis())));
      next = truncated.next();
    }
    return new ChangePage(request.stream(), state.info.id(), changes, next, next.isBefore(last));
  }

  private ChangeHistory requireKept(ChangePage.Request request) {
    ChangeHistory history =
        state.locked(
            () -> {
              requireStream(state.view().layout, request);
              return state.changes;
            });
    if (request.from().millis() < history.sinceMillis()) {
      throw expired(request, history.sinceMillis());
    }
    return history;
  }

  private BasaltException expired(ChangePage.Request request, long oldestMillis) {
    return ErrorCode.CHANGES_GONE.exception(
        "Table %s has not kept all its changes since %s. For these rows it has those from %s on.",
        state.info.table(),
        Instant.ofEpochMilli(request.from().millis()),
        Instant.ofEpochMilli(oldestMillis));
  }

  private StreamLayout requireStream(RegionLayout layout, ChangePage.Request request) {
    StreamLayout stream = layout.stream();
    if (stream == null
        || stream.definition().retentionMillis() == 0
        || stream.definition().identity() != request.stream()) {
      throw ErrorCode.CHANGES_GONE.exception(
          "The position is not in the change stream of table %s. It is another table's, or this one"
              + " has been restored or created again, or has lost its %s.",
          state.info.table(), ChangeStream.RETENTION);
    }
    return stream;
  }

  private StreamLayout streamOf(RegionLayout layout) {
    StreamLayout stream = layout.stream();
    if (stream == null || stream.definition().retentionMillis() == 0) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Table %s keeps no changes. Set its option %s to a number of seconds.",
          state.info.table(), ChangeStream.RETENTION);
    }
    return stream;
  }
}
