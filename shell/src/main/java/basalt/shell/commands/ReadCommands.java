package basalt.shell.commands;

import static basalt.shell.language.ScriptValue.Nil.NIL;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ColumnName;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.TimeRange;
import basalt.api.admin.Admin;
import basalt.api.filter.Filter;
import basalt.api.filter.FilterLanguage;
import basalt.api.filter.FilterList;
import basalt.api.filter.FirstKeyOnlyFilter;
import basalt.api.filter.KeyOnlyFilter;
import basalt.api.index.IndexScan;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptValue;
import basalt.shell.output.CellStyle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gets, scans and counts. */
final class ReadCommands {
  /** The last few of each list only tune how HBase's client fetches, and change no result. */
  private static final String COMMON =
      "COLUMN COLUMNS TIMESTAMP TIMERANGE VERSIONS FILTER MAXLENGTH FORMATTER FORMATTER_CLASS"
          + " ATTRIBUTES CONSISTENCY";

  private static final String SCAN =
      COMMON
          + " STARTROW STOPROW ENDROW ROWPREFIXFILTER LIMIT REVERSED RAW CACHE_BLOCKS CACHE BATCH"
          + " MAX_RESULT_SIZE ALLOW_PARTIAL_RESULTS READ_TYPE ISOLATION_LEVEL";

  /** As in HBase, a reference's scan with no options keeps the formatters of its last read. */
  private final Map<ScriptValue, Formatters> lastOfReference = new HashMap<>();

  void addTo(Commands commands) {
    commands.add("get", this::get);
    commands.add("scan", this::scan);
    commands.add("scan_index", this::scanIndex);
    commands.add("count", ReadCommands::count);
    commands.add("get_counter", ReadCommands::getCounter);
  }

  private ScriptValue get(Invocation call) {
    Table table = call.table();
    Bytes key = call.next("a row key").bytes();
    List<Argument> columns =
        Stream.generate(call::optional)
            .takeWhile(Optional::isPresent)
            .flatMap(column -> column.orElseThrow().flatten().stream())
            .toList();
    Keywords keywords = call.keywords(Keywords.names(COMMON));
    Formatters formatters = formatters(call, keywords, false);
    Row row = table.get(new Get(key, select(keywords, columns, formatters).build()));
    call.out().row("COLUMN", "CELL");
    row.cells().forEach(cell -> show(call, table, cell, formatters.styleOf(cell, false)));
    return footer(call, row.isEmpty() ? 0 : 1);
  }

  private ScriptValue scan(Invocation call) {
    Table table = call.table();
    Keywords keywords = call.keywords(Keywords.names(SCAN));
    Formatters formatters = formatters(call, keywords, keywords.all().isEmpty());
    Scan scan = scanOf(keywords, select(keywords, List.of(), formatters));
    return showRows(call, table, table.scanInParts(scan), formatters);
  }

  private ScriptValue scanIndex(Invocation call) {
    Table table = call.table();
    String index = call.next("an index").text();
    Keywords keywords = call.keywords(Keywords.names(COMMON + " EQUALS FROM TO LIMIT REVERSED"));
    Formatters formatters = formatters(call, keywords, false);
    List<@Nullable Bytes> equal = new ArrayList<>();
    keywords
        .get("EQUALS")
        .ifPresent(
            values -> {
              for (ScriptValue value :
                  values.value() instanceof ScriptValue.Array array
                      ? array.items()
                      : List.of(values.value())) {
                equal.add(
                    value instanceof ScriptValue.Nil
                        ? null
                        : new Argument(value, values.position()).bytes());
              }
            });
    IndexScan scan =
        new IndexScan(
            index,
            equal,
            keywords
                .get("FROM")
                .map(value -> new IndexScan.Bound(value.bytes(), true))
                .orElse(null),
            keywords.get("TO").map(value -> new IndexScan.Bound(value.bytes(), false)).orElse(null),
            keywords.flag("REVERSED", false),
            select(keywords, List.of(), formatters).build(),
            limitOf(keywords));
    return showRows(call, table, table.scan(scan), formatters);
  }

  private static ScriptValue showRows(
      Invocation call, Table table, RowScanner scanner, Formatters formatters) {
    return footer(
        call,
        read(
            call,
            scanner,
            () -> call.out().row("ROW", "COLUMN+CELL"),
            (part, rows) ->
                part.cells()
                    .forEach(cell -> show(call, table, cell, formatters.styleOf(cell, true)))));
  }

  private Formatters formatters(Invocation call, Keywords keywords, boolean keepsLast) {
    Formatters formatters = new Formatters(keywords);
    ScriptValue table = call.tableArgument().orElseThrow().value();
    Formatters last =
        table instanceof ScriptValue.TableReference ? lastOfReference.put(table, formatters) : null;
    if (keepsLast && last != null) {
      formatters.addColumnsOf(last);
    }
    return formatters;
  }

  private static ScriptValue count(Invocation call) {
    Table table = call.table();
    Optional<Argument> bareInterval = call.optional();
    Keywords keywords = call.keywords(Keywords.names(SCAN + " INTERVAL"));
    long interval =
        keywords.get("INTERVAL").or(() -> bareInterval).map(every -> every.count(1)).orElse(1000);
    // A filter may need to see more than the first cell of a row.
    Filter filter =
        filter(keywords)
            .<Filter>map(own -> FilterList.allOf(own, new KeyOnlyFilter(false)))
            .orElseGet(() -> FilterList.allOf(new FirstKeyOnlyFilter(), new KeyOnlyFilter(false)));
    Scan scan =
        scanOf(
            keywords,
            select(keywords, List.of(), new Formatters(keywords))
                .filter(filter)
                .cacheBlocks(keywords.flag("CACHE_BLOCKS", false)));
    AtomicLong reported = new AtomicLong();
    long rows =
        read(
            call,
            table,
            scan,
            () -> {},
            (part, count) -> {
              if (count % interval == 0 && reported.getAndSet(count) != count) {
                call.out()
                    .line("Current count: " + count + ", row: " + call.out().show(part.key()));
                call.out().flush();
              }
            });
    call.out().footer(rows);
    return ScriptValue.of(rows);
  }

  private static ScriptValue getCounter(Invocation call) {
    Table table = call.table();
    Bytes key = call.next("a row key").bytes();
    ColumnName column = ColumnName.parse(call.last("a column").bytes());
    Optional<Long> counter =
        table
            .get(
                new Get(
                    key,
                    Selection.builder().column(column.family(), column.qualifierOrEmpty()).build()))
            .cells()
            .stream()
            .findFirst()
            .map(cell -> Formatters.fixed(cell, Long.BYTES).getLong());
    call.out()
        .line(
            counter
                .map(value -> "COUNTER VALUE = " + value)
                .orElse("No counter found at specified coordinates"));
    return counter.map(ScriptValue::of).orElse(NIL);
  }

  /** Passes on each part of each row with the number of rows so far, and returns their total. */
  static long read(
      Invocation call, Table table, Scan scan, Runnable header, ObjLongConsumer<Row> visitor) {
    return read(call, table.scanInParts(scan), header, visitor);
  }

  private static long read(
      Invocation call, RowScanner scanner, Runnable header, ObjLongConsumer<Row> visitor) {
    AtomicLong rows = new AtomicLong();
    try (scanner) {
      call.session()
          .whileScanning(
              scanner,
              () -> {
                Iterator<Row> parts = scanner.iterator();
                boolean hasMore = parts.hasNext();
                header.run();
                for (Bytes previous = Bytes.EMPTY; hasMore; hasMore = parts.hasNext()) {
                  Row part = parts.next();
                  visitor.accept(part, rows.addAndGet(part.key().equals(previous) ? 0 : 1));
                  previous = part.key();
                }
              });
    }
    return rows.get();
  }

  private static ScriptValue footer(Invocation call, long rows) {
    call.out().footer(rows);
    return call.hash(Map.of("rows", ScriptValue.of(rows)));
  }

  private static void show(Invocation call, Table table, Cell cell, CellStyle style) {
    Optional<String> value =
        style
            .value()
            .or(
                () ->
                    table.name().equals(TableName.META)
                        ? metaValue(call.admin(), cell)
                        : Optional.empty());
    call.out()
        .cell(cell, new CellStyle(style.showsRow(), style.keysAsText(), value, style.maxLength()));
  }

  private static Optional<String> metaValue(Admin admin, Cell cell) {
    return switch (cell.column()) {
      case "info:regioninfo" ->
          admin.findRegion(cell.row()).map(location -> RegionCommands.describe(location.region()));
      case "info:serverstartcode" -> Optional.of(Long.toString(cell.value().toLong()));
      default -> Optional.empty();
    };
  }

  private static Scan scanOf(Keywords keywords, Selection.Builder selection) {
    boolean reversed = keywords.flag("REVERSED", false);
    Bytes start = keywords.get("STARTROW").map(Argument::bytes).orElse(Bytes.EMPTY);
    Bytes stop =
        keywords
            .get("STOPROW")
            .or(() -> keywords.get("ENDROW"))
            .map(Argument::bytes)
            .orElse(Bytes.EMPTY);
    // As in HBase, equal ends mean that one row.
    KeyRange range = KeyRange.between(start, true, stop, start.equals(stop), reversed);
    return new Scan(
        keywords
            .get("ROWPREFIXFILTER")
            .map(prefix -> range.intersect(KeyRange.prefix(prefix.bytes())))
            .orElse(range),
        reversed,
        selection.raw(keywords.flag("RAW", false)).build(),
        limitOf(keywords));
  }

  private static int limitOf(Keywords keywords) {
    return keywords
        .get("LIMIT")
        .map(limit -> limit.count(-1))
        .filter(limit -> limit > 0)
        .orElse(Integer.MAX_VALUE);
  }

  private static Selection.Builder select(
      Keywords keywords, List<Argument> columns, Formatters formatters) {
    Selection.Builder selection =
        Selection.builder()
            .filter(filter(keywords).orElse(null))
            .cacheBlocks(keywords.flag("CACHE_BLOCKS", true));
    Stream.concat(
            columns.stream(),
            Stream.of("COLUMN", "COLUMNS")
                .flatMap(key -> keywords.get(key).stream())
                .flatMap(names -> names.flatten().stream()))
        .map(formatters::add)
        .forEach(
            column ->
                column
                    .qualifier()
                    .ifPresentOrElse(
                        qualifier -> selection.column(column.family(), qualifier),
                        () -> selection.family(column.family())));
    keywords.get("VERSIONS").ifPresent(versions -> selection.versions(versions.count(1)));
    keywords
        .get("TIMESTAMP")
        .ifPresent(
            timestamp ->
                selection.timeRange(TimeRange.at(timestamp.number(0, Long.MAX_VALUE - 1))));
    keywords
        .get("TIMERANGE")
        .ifPresent(
            range -> {
              List<Argument> ends = range.flatten();
              if (ends.size() != 2) {
                throw range.expected("two timestamps, [from, to]");
              }
              selection.timeRange(new TimeRange(ends.get(0).number(), ends.get(1).number()));
            });
    return selection;
  }

  private static Optional<Filter> filter(Keywords keywords) {
    return keywords
        .get("FILTER")
        .map(
            text -> {
              try {
                return FilterLanguage.parse(text.bytes());
              } catch (BasaltException e) {
                throw text.position().error(e.getMessage());
              }
            });
  }
}
