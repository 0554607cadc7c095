package basalt.server.extension;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.Write;
import basalt.api.extension.CellReader;
import basalt.api.extension.Endpoint;
import basalt.api.extension.RegionAccess;
import java.util.stream.Collectors;

/** Ships with the tests: it lists the rows that it answers for. */
public final class CountingEndpoint implements Endpoint {
  public static final String NAME = "Rows";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Bytes call(RegionAccess region, String method, Bytes request) {
    return Bytes.of(
        switch (method) {
          case "list" -> list(region, Scan.ALL, Bytes.EMPTY);
          case "skip" -> list(region, Scan.ALL, request);
          case "skipBack" -> list(region, Scan.ALL.reverse(), request);
          case "cut" ->
              region.cutPoints(4).stream().map(Bytes::toText).collect(Collectors.joining(","));
          case "other" -> region.database().table(request.toText()).get(request).key().toText();
          case "nest" -> nest(region, request.toLong());
          case "outlast" -> outlast(region, request);
          default -> throw ErrorCode.CONSTRAINT_VIOLATED.exception("No %s here.", method);
        });
  }

  /** Waits for a write that fails only by overrunning its observer's limit. */
  private static String outlast(RegionAccess region, Bytes row) {
    Write write = Write.of(Mutation.put(row).value("f", "q", row).build());
    return region
        .database()
        .table(region.schema().name())
        .writeAsync(write)
        .handle((done, e) -> "outlasted " + e)
        .join();
  }

  private static String nest(RegionAccess region, long depth) {
    Table table = region.database().table(region.schema().name());
    return depth == 0
        ? "bottom"
        : table.invoke(Bytes.EMPTY, NAME, "nest", Bytes.of(depth - 1)).join().toText();
  }

  private static String list(RegionAccess region, Scan scan, Bytes skipTarget) {
    StringBuilder rows = new StringBuilder();
    try (CellReader reader = region.read(scan)) {
      if (!skipTarget.isEmpty()) {
        reader.skipTo(skipTarget);
        reader.skipTo(Bytes.of(scan.reversed() ? "~" : "!"));
      }
      for (CellView cell = reader.next(); cell != null; cell = reader.next()) {
        rows.append(cell.copyRow()).append(',');
        while (cell != null) {
          cell = reader.next();
        }
      }
    }
    return rows.toString();
  }
}
