package basalt.transfer.backup;

import basalt.api.Bytes;
import basalt.api.Change;
import basalt.api.TableName;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.storage.bulk.Definitions;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** What a folder has of the database at one time. */
final class Moment {
  /** A region may learn of a transaction only after a failover, or by a clock that is ahead. */
  private static final long MAX_LATENESS_MILLIS = Duration.ofMinutes(10).toMillis();

  final long millis;
  final Definitions definitions;
  private final HistoryFolder folder;
  private final History history;

  /** The version that was seen next, if the change may have come before this moment. */
  private final Optional<History.Version> next;

  private final Definitions nextDefinitions;

  /** Takes a time that the history covers. */
  Moment(HistoryFolder folder, History history, long millis) throws IOException {
    this.folder = folder;
    this.history = history;
    this.millis = millis;
    int index = history.versionAt(millis);
    definitions = folder.definitions(history.versions().get(index));
    next =
        history.versions().stream()
            .skip(index + 1)
            .findFirst()
            .filter(version -> version.formerSeenMillis() < millis);
    nextDefinitions = next.isPresent() ? folder.definitions(next.get()) : definitions;
  }

  /** Says so if some part of the definitions may have changed just before, unseen. */
  Optional<String> doubt(String what, Function<Definitions, ?> part) {
    return next.filter(version -> !part.apply(definitions).equals(part.apply(nextDefinitions)))
        .map(
            version ->
                "%s changed between %s and %s. The earlier state is restored, with any new families that had been written to."
                    .formatted(
                        what,
                        Instant.ofEpochMilli(version.formerSeenMillis()),
                        Instant.ofEpochMilli(version.fromMillis())));
  }

  FamilySchema laterFamily(TableName table, Bytes family) {
    return nextDefinitions
        .find(table)
        .flatMap(entry -> entry.schema().family(family))
        .orElse(new FamilySchema(family, Options.NONE));
  }

  /** Takes a table that is covered. A chain with changes knows best when it was disabled. */
  Chain chainOf(TableName table) {
    return history.chains().stream()
        .filter(chain -> chain.table().equals(table) && chain.baseFor(millis).isPresent())
        .max(Comparator.comparing(chain -> chain.position().isPresent()))
        .orElseThrow();
  }

  /** Gives out a chain's changes from a base up to this moment, one file in memory at a time. */
  void replay(Chain chain, Chain.Base base, Consumer<Change> out) throws IOException {
    for (long number = base.firstFile(); number < chain.files(); number++) {
      ChangeFile file = folder.changes(chain, number);
      file.changes().stream().filter(change -> change.committedMillis() <= millis).forEach(out);
      if (file.completeBeforeMillis() > millis + MAX_LATENESS_MILLIS) {
        return;
      }
    }
  }
}
