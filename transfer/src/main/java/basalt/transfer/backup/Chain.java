package basalt.transfer.backup;

import basalt.api.ChangePosition;
import basalt.api.TableName;
import basalt.storage.bulk.Definitions;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * An unbroken stretch of one table's past: snapshots of it, and the changes in numbered files.
 *
 * @param source the identity of the change stream, or else the {@link Definitions.Entry#pause}
 * @param familyIds of all families that the changes may be of
 * @param position after the last file. Empty if the table is disabled, or is backed up only once.
 * @param files the number of the next file
 * @param bytesSinceBase the size of the changes after the last base
 * @param untilMillis the last moment that it covers
 * @param bases oldest first
 */
record Chain(
    TableName table,
    long id,
    long source,
    Set<Long> familyIds,
    Optional<ChangePosition> position,
    long files,
    long bytesSinceBase,
    long untilMillis,
    List<Base> bases) {
  /**
   * A snapshot that is in the folder.
   *
   * @param fromMillis it has no change of a later time
   * @param firstFile it has all changes of earlier files, and perhaps some of later ones
   * @param content a hash of its store files
   */
  record Base(String snapshot, long fromMillis, long firstFile, long sizeBytes, long content) {}

  /** Returns one that has no base yet. */
  static Chain begin(Definitions.Entry table, long id, Optional<ChangePosition> position) {
    long source = position.map(ChangePosition::stream).orElse(table.pause());
    return new Chain(table.name(), id, source, table.familyIds(), position, 0, 0, 0, List.of());
  }

  Chain with(long otherUntilMillis, List<Base> otherBases) {
    return new Chain(
        table,
        id,
        source,
        familyIds,
        position,
        files,
        bytesSinceBase,
        otherUntilMillis,
        otherBases);
  }

  Coverage.Span span() {
    return new Coverage.Span(bases.get(0).fromMillis, untilMillis);
  }

  /** Returns the base from which a moment is reached with the fewest changes. */
  Optional<Base> baseFor(long millis) {
    return bases.stream()
        .filter(base -> base.fromMillis <= millis && millis <= untilMillis)
        .reduce((earlier, later) -> later);
  }

  /** Leaves out the bases that only moments before a time need. */
  Chain since(long millis) {
    int first = baseFor(Math.min(millis, untilMillis)).map(bases::indexOf).orElse(0);
    return with(untilMillis, bases.subList(first, bases.size()));
  }

  void write(Encoder out) {
    out.putText(table.toString());
    out.putLong(id);
    out.putLong(source);
    out.putList(familyIds, out::putVarint);
    out.putText(position.map(ChangePosition::toString).orElse(""));
    LongStream.of(files, bytesSinceBase, untilMillis).forEach(out::putVarint);
    out.putList(
        bases,
        base -> {
          out.putText(base.snapshot);
          LongStream.of(base.fromMillis, base.firstFile, base.sizeBytes, base.content)
              .forEach(out::putVarint);
        });
  }

  static Chain read(Decoder in) {
    Chain chain =
        new Chain(
            TableName.of(in.getText()),
            in.getLong(),
            in.getLong(),
            Set.copyOf(in.getList(in::getVarint)),
            Optional.of(in.getText()).filter(text -> !text.isEmpty()).map(ChangePosition::parse),
            in.getVarint(),
            in.getVarint(),
            in.getVarint(),
            in.getList(
                () ->
                    new Base(
                        in.getText(),
                        in.getVarint(),
                        in.getVarint(),
                        in.getVarint(),
                        in.getVarint())));
    Objects.checkIndex(0, chain.bases.size());
    return chain;
  }
}
