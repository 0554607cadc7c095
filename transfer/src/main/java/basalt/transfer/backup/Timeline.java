package basalt.transfer.backup;

import static java.util.Objects.requireNonNull;

import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.storage.bulk.Definitions;
import basalt.storage.io.Disk;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The moments that a folder covers. Where no time is given, the latest is meant. */
public final class Timeline {
  private final HistoryFolder folder;
  private final History history;
  private final SortedMap<TableName, Coverage> tables;

  public Timeline(Disk disk) throws IOException {
    folder = new HistoryFolder(disk);
    history = folder.read();
    tables = history.coverageOfTables();
  }

  /** Returns a line for each table, and one for all together. */
  public List<String> describe() throws IOException {
    return Stream.concat(
            tables.entrySet().stream().map(table -> table.getKey() + ": " + table.getValue()),
            Stream.of("All together: " + coverageOfAll()))
        .toList();
  }

  /** Takes a stored table's name, or SQL's for it. */
  TableName table(String name) {
    return Stream.of(name, name.replace('.', ':').toUpperCase(Locale.ROOT))
        .flatMap(form -> tables.keySet().stream().filter(table -> table.matches(form::equals)))
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.INVALID_ARGUMENT.exception(
                    "%s has no backup of a table '%s'. It has: %s.",
                    folder.describe(),
                    name,
                    tables.isEmpty()
                        ? "none"
                        : tables.keySet().stream()
                            .map(TableName::toString)
                            .collect(Collectors.joining(", "))));
  }

  Moment momentOf(TableName table, OptionalLong millis) throws IOException {
    return within(requireNonNull(tables.get(table)), millis, "table " + table);
  }

  Moment momentOfAll(OptionalLong millis) throws IOException {
    return within(coverageOfAll(), millis, "all its tables");
  }

  private Moment within(Coverage covered, OptionalLong wanted, String what) throws IOException {
    long millis = wanted.orElse(covered.latest().orElse(history.seenMillis()));
    if (!covered.contains(millis)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s does not have %s as of %s. It covers %s.",
          folder.describe(), what, Instant.ofEpochMilli(millis), covered.around(millis));
    }
    return new Moment(folder, history, millis);
  }

  /** Returns when every table that there was is covered. */
  private Coverage coverageOfAll() throws IOException {
    List<Coverage.Span> spans = new ArrayList<>();
    for (int i = 0; i < history.versions().size(); i++) {
      Coverage common = history.coverageOfVersion(i);
      for (Definitions.Entry table : folder.definitions(history.versions().get(i)).tables()) {
        common = common.intersect(tables.getOrDefault(table.name(), new Coverage(List.of())));
      }
      spans.addAll(common.spans());
    }
    return new Coverage(spans);
  }
}
