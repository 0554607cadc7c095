package basalt.kafka;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.ChangeCursor;
import basalt.api.ChangePosition;
import basalt.api.KeyRange;
import basalt.api.Shard;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;

/** How far the changes of each row of a table have been sent. It never goes back. */
final class Frontier {
  private final long stream;

  /** For each bucket, the keys at which the place changes. */
  private final SortedMap<Integer, NavigableMap<Bytes, ChangeCursor>> buckets = new TreeMap<>();

  /** Takes a position of all rows. */
  Frontier(ChangePosition start) {
    stream = start.stream();
    advance(start);
  }

  /** Moves each row of a position there, unless it is further already. */
  void advance(ChangePosition position) {
    for (ChangePosition.Partition partition : position.partitions()) {
      NavigableMap<Bytes, ChangeCursor> places =
          buckets.computeIfAbsent(
              partition.shard().bucket(),
              any -> new TreeMap<>(Map.of(Bytes.EMPTY, ChangeCursor.at(0))));
      KeyRange range = partition.shard().range();
      for (Bytes key : List.of(range.start(), range.end())) {
        places.put(key, placeOf(places, key));
      }
      within(places, range)
          .replaceAll((key, place) -> place.isBefore(partition.next()) ? partition.next() : place);
    }
  }

  private static ChangeCursor placeOf(NavigableMap<Bytes, ChangeCursor> places, Bytes key) {
    return requireNonNull(places.floorEntry(key)).getValue();
  }

  private static SortedMap<Bytes, ChangeCursor> within(
      NavigableMap<Bytes, ChangeCursor> places, KeyRange range) {
    return range.end().isEmpty()
        ? places.tailMap(range.start())
        : places.subMap(range.start(), range.end());
  }

  ChangePosition ofAllRows() {
    return of(buckets.keySet().stream().map(bucket -> new Shard(bucket, KeyRange.ALL)).toList());
  }

  ChangePosition of(List<Shard> rows) {
    List<ChangePosition.Partition> partitions = new ArrayList<>();
    for (Shard shard : rows) {
      NavigableMap<Bytes, ChangeCursor> places = requireNonNull(buckets.get(shard.bucket()));
      Bytes start = shard.range().start();
      ChangeCursor place = placeOf(places, start);
      for (Map.Entry<Bytes, ChangeCursor> step : within(places, shard.range()).entrySet()) {
        if (!step.getValue().equals(place)) {
          partitions.add(
              new ChangePosition.Partition(
                  shard.withRange(new KeyRange(start, step.getKey())), place));
          start = step.getKey();
          place = step.getValue();
        }
      }
      partitions.add(
          new ChangePosition.Partition(
              shard.withRange(new KeyRange(start, shard.range().end())), place));
    }
    return new ChangePosition(stream, partitions);
  }
}
