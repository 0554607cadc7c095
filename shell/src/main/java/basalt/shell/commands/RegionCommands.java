package basalt.shell.commands;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.CompactionState;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.RegionMetrics;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finding, flushing, compacting, splitting and placing regions. */
final class RegionCommands {
  private static final List<String> COLUMNS =
      List.of("SERVER_NAME", "REGION_NAME", "START_KEY", "END_KEY", "SIZE", "REQ");

  private RegionCommands() {}

  static void addTo(Commands commands) {
    commands.add("list_regions", RegionCommands::list);
    commands.add("locate_region", RegionCommands::locate);
    commands.addAction(
        "regioninfo", call -> call.out().line(describe(region(call, call.last("a region")))));
    commands.addAction("flush", RegionCommands::flush);
    commands.addAction("compact", call -> compact(call, false));
    commands.addAction("major_compact", call -> compact(call, true));
    commands.add("compaction_state", RegionCommands::compactionState);
    commands.addAction("split", RegionCommands::split);
    commands.addAction(
        "merge_region",
        call ->
            call.admin()
                .merge(
                    call.rest().stream()
                        .filter(name -> !(name.value() instanceof ScriptValue.Truth))
                        .map(name -> region(call, name))
                        .toList()));
    commands.addAction(
        "assign", call -> call.admin().setAssigned(region(call, call.last("a region")), true));
    commands.addAction(
        "unassign", call -> call.admin().setAssigned(region(call, call.next("a region")), false));
  }

  static String describe(RegionInfo region) {
    return "{ENCODED => "
        + region.encodedName()
        + ", NAME => '"
        + region
        + "', STARTKEY => '"
        + region.range().start()
        + "', ENDKEY => '"
        + region.range().end()
        + "'}";
  }

  static RegionInfo region(Invocation call, Argument name) {
    return find(call, name)
        .orElseThrow(
            () ->
                name.position()
                    .error(
                        "Region "
                            + name.bytes().brief()
                            + " does not exist. list_regions shows a table's."));
  }

  private static Optional<RegionInfo> find(Invocation call, Argument name) {
    return call.admin().findRegion(name.bytes().unescaped()).map(RegionLocation::region);
  }

  /** Takes the name of a region, or of a table for all its regions. */
  private static List<RegionInfo> regions(Invocation call) {
    Argument name = call.next("a table or a region");
    if (name.value() instanceof ScriptValue.Text && name.text().contains(",")) {
      return List.of(region(call, name));
    }
    return Optional.of(name)
        .filter(encoded -> encoded.value().toBytes().toText().matches("\\p{XDigit}{32}"))
        .flatMap(encoded -> find(call, encoded))
        .map(List::of)
        .orElseGet(
            () ->
                ofEnabledTable(call, call.tableName(name)).stream()
                    .map(RegionLocation::region)
                    .toList());
  }

  private static List<RegionLocation> ofEnabledTable(Invocation call, TableName table) {
    if (!call.admin().table(table).enabled()) {
      throw table.disabled();
    }
    return call.admin().regions(table);
  }

  private static void flush(Invocation call) {
    List<RegionInfo> regions = regions(call);
    call.optional()
        .ifPresent(
            family ->
                call.admin().table(regions.get(0).table()).schema().requireFamily(family.bytes()));
    call.end();
    call.admin().flush(regions);
  }

  private static void compact(Invocation call, boolean major) {
    List<RegionInfo> regions = regions(call);
    Optional<Bytes> family = call.optional().map(Argument::bytes);
    // Large cells are in the ordinary files, so HBase's third argument, NORMAL or MOB, is all one.
    call.optional().ifPresent(Argument::text);
    call.end();
    regions.forEach(region -> call.admin().compact(region, family, major));
  }

  private static ScriptValue compactionState(Invocation call) {
    CompactionState state =
        regions(call).stream()
            .map(region -> call.admin().regionMetrics(region).compaction())
            .reduce(CompactionState.NONE, CompactionState::and);
    call.out().line(state.name());
    return ScriptValue.of(state.name());
  }

  private static void split(Invocation call) {
    List<RegionInfo> regions = regions(call);
    Optional<Bytes> key = call.optional().map(Argument::bytes);
    call.end();
    for (RegionInfo region : regions) {
      try {
        if (regions.size() == 1 || key.map(region.range()::contains).orElse(true)) {
          call.admin().split(region, key);
        }
      } catch (BasaltException e) {
        // Of a whole table, HBase passes over the regions that are too small to have a middle.
        if (e.code() != ErrorCode.SPLIT_REFUSED
            || key.isPresent()
            || call.tableArgument().isEmpty()) {
          throw e;
        }
        call.out().line(e.getMessage());
      }
    }
  }

  private static ScriptValue locate(Invocation call) {
    TableName table = call.tableName();
    Bytes key = call.last("a row key").bytes().unescaped();
    RegionLocation location =
        call.admin().regions(table).stream()
            .filter(candidate -> candidate.region().holds(key))
            .findFirst()
            .orElseThrow();
    call.out().row("HOST", "REGION");
    call.out().row(" " + location.server().address(), describe(location.region()));
    call.out().footer(1);
    return Description.hash(
        call,
        Map.of("server", location.server().address(), "region", location.region().toString()));
  }

  private static ScriptValue list(Invocation call) {
    List<RegionLocation> regions = ofEnabledTable(call, call.lastTableName());
    Map<RegionInfo, RegionMetrics> metrics =
        call.admin().metrics().servers().stream()
            .flatMap(server -> server.regions().stream())
            .collect(
                Collectors.toMap(
                    RegionMetrics::region, region -> region, (first, second) -> second));
    List<List<String>> rows = new ArrayList<>(List.of(COLUMNS));
    for (RegionLocation location : regions) {
      RegionInfo region = location.region();
      Optional<RegionMetrics> load = Optional.ofNullable(metrics.get(region));
      rows.add(
          List.of(
              location.server().toString(),
              region.toString(),
              region.range().start().toString(),
              region.range().end().toString(),
              load.map(known -> Long.toString(known.storeFileBytes() >> 20)).orElse(""),
              load.map(known -> Long.toString(known.reads() + known.writes())).orElse("")));
    }
    int[] widths =
        IntStream.range(0, COLUMNS.size())
            .map(
                column ->
                    rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow())
            .toArray();
    rows.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
    rows.forEach(
        row ->
            call.out()
                .line(
                    IntStream.range(0, widths.length)
                        .mapToObj(
                            column ->
                                " ".repeat(1 + widths[column] - row.get(column).length())
                                    + row.get(column)
                                    + " |")
                        .collect(Collectors.joining())));
    call.out().line(" " + regions.size() + " rows");
    return call.hash(
        regions.stream()
            .collect(
                Collectors.toMap(
                    location -> location.region().toString(),
                    location -> ScriptValue.of(location.server().address()))));
  }
}
