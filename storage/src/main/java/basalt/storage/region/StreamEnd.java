package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.api.ChangeCursor;
import basalt.storage.log.Commit;
import basalt.storage.log.Watermark;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.IntentLocks;
import java.io.IOException;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Says how far a region's changes may be read: up to a place before which all is durable, and no
 * change can still appear, under this owner or any later one. Safe for many threads.
 */
final class StreamEnd {
  /** While a region is read and not written, it logs an empty record this often. */
  private static final long HEARTBEAT_MILLIS = TimeUnit.SECONDS.toMillis(1);

  private final RegionState state;
  private final RegionWriter writer;
  private final Publisher publisher;

  /** The places that are on {@link #hold}. Guarded by the region's lock. */
  private final NavigableSet<ChangeCursor> loads = new TreeSet<>();

  private volatile ChangeCursor durable = ChangeCursor.at(0);

  StreamEnd(RegionState state, RegionWriter writer, Publisher publisher) {
    this.state = state;
    this.writer = writer;
    this.publisher = publisher;
  }

  /** A place at which readers wait until this is closed. */
  record Hold(StreamEnd end, ChangeCursor place) implements AutoCloseable {
    @Override
    public void close() {
      end.state.locked(() -> end.loads.remove(place));
    }
  }

  /** Takes the next place, for the changes of a bulk load that is about to be attached. */
  Hold hold() {
    Commit commit = new Commit();
    Hold hold =
        state.locked(
            () -> {
              writer.reserve(commit);
              ChangeCursor place = new ChangeCursor(state.lastStamp, state.lastSequence, 0);
              loads.add(place);
              state.lastChangeSequence = state.lastSequence;
              return new Hold(this, place);
            });
    try {
      BasaltException.await(state.resources.log().finish(commit));
    } catch (BasaltException e) {
      hold.close();
      throw e;
    }
    return hold;
  }

  /** A place up to which changes may be read once a sync has ended. */
  record Coming(StreamEnd end, ChangeCursor place, CompletableFuture<?> sync) {
    ChangeCursor await() throws IOException {
      BasaltException.await(sync);
      // A load before that place may be in no manifest yet.
      if (end.publisher.isStale()) {
        end.publisher.publish();
      }
      if (end.state.closed) {
        throw end.state.notServing();
      }
      end.durable = place;
      return place;
    }
  }

  /**
   * Does not wait, so that many regions can share a sync.
   *
   * @param endsMillisecond whether no later change may share a millisecond with an earlier one
   */
  Coming request(boolean endsMillisecond) {
    Commit commit = new Commit();
    ChangeCursor place = state.locked(() -> requestSync(endsMillisecond, commit));
    return new Coming(this, place, state.resources.log().finish(commit));
  }

  private ChangeCursor requestSync(boolean endsMillisecond, Commit commit) {
    if (!state.online) {
      throw state.notServing();
    }
    if (endsMillisecond) {
      state.lastStamp++;
      state.isStampLogged = false;
    }
    // The next owner's clock may be behind, so only a time that is in the log can be promised.
    if (!state.isStampLogged
        || state.resources.clock().millis() - state.lastStamp >= HEARTBEAT_MILLIS) {
      writer.reserve(commit);
      state.isStampLogged = true;
    }
    ChangeCursor end =
        loads.isEmpty()
            ? new ChangeCursor(state.lastStamp, state.lastSequence + 1, 0)
            : loads.first();
    // Or a reader would take a time for complete at which only other regions have a commit.
    for (IntentLocks.Held held : state.intents.all()) {
      CommitPoint earliest = held.intent.earliest();
      ChangeCursor place = new ChangeCursor(earliest.millis(), earliest.sequence(), 0);
      end = !held.intent.isBatch() && place.isBefore(end) ? place : end;
    }
    if (!end.equals(durable)) {
      state.resources.log().append(null, true, new Watermark(), 0, commit);
    }
    return end;
  }
}
