package basalt.storage.index;

import basalt.api.Bytes;
import basalt.runtime.Clock;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The rows of a region that have a write between its first and second step: its entries may have
 * been prepared, but it has not been stored. Such a row's entries must not be settled. Nothing ever
 * waits for this, so it cannot deadlock. Safe for many threads.
 */
public final class Flights {
  /** No write takes this long. One that was dropped halfway must not hold its rows for ever. */
  private static final long MAX_NANOS = TimeUnit.MINUTES.toNanos(2);

  static final class Flight {
    final IndexedRow row;
    final Set<Bytes> suspects = new HashSet<>();
    int writes;
    long boardedNanos;

    Flight(IndexedRow row) {
      this.row = row;
    }
  }

  private final Map<IndexedRow, Flight> byRow = new HashMap<>();
  private final Consumer<Suspects> onLanding;

  private final Clock clock;

  /** The consumer gets what was put off while a row was in flight. */
  public Flights(Clock clock, Consumer<Suspects> onLanding) {
    this.clock = clock;
    this.onLanding = onLanding;
  }

  synchronized Flight board(IndexedRow row) {
    Flight flight = byRow.computeIfAbsent(row, Flight::new);
    flight.writes++;
    flight.boardedNanos = clock.nanos();
    return flight;
  }

  @SuppressWarnings("ReferenceEquality") // A later flight of the row is another one.
  synchronized boolean isUnderWay(Flight flight) {
    return byRow.get(flight.row) == flight;
  }

  synchronized void leave(Flight flight) {
    if (--flight.writes == 0 && byRow.remove(flight.row, flight) && !flight.suspects.isEmpty()) {
      onLanding.accept(new Suspects(flight.row, List.copyOf(flight.suspects)));
    }
  }

  /** Returns whether the row is in flight, and if so keeps the keys until it has landed. */
  public synchronized boolean putOff(IndexedRow row, Collection<Bytes> keys) {
    Flight flight = byRow.get(row);
    if (flight != null && flight.suspects.size() < Preparation.MAX_SUSPECTS) {
      flight.suspects.addAll(keys);
    }
    return flight != null;
  }

  public synchronized void dropAbandoned() {
    long nowNanos = clock.nanos();
    byRow.values().removeIf(flight -> nowNanos - flight.boardedNanos > MAX_NANOS);
  }
}
