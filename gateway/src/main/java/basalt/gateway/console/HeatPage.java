package basalt.gateway.console;

import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.TableStatus;
import basalt.api.admin.TrafficSample;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.Json;
import basalt.gateway.http.UrlPath;
import basalt.gateway.rows.TableViews;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The {@link HeatMap} of a table, or with none named of the busiest. */
final class HeatPage {
  private static final int HOT_KEYS = 8;

  private HeatPage() {}

  static void send(GatewayRequest request, GatewayReply reply) throws IOException {
    UrlPath query = request.target();
    Admin admin = request.admin();
    Duration period =
        Duration.ofSeconds(query.number("seconds", 1, Duration.ofHours(1).toSeconds()).orElse(60L));
    HeatMap.Measure measure =
        query.choice("by", HeatMap.Measure.class).orElse(HeatMap.Measure.REQUESTS);
    Map<TableName, List<TrafficSample>> byTable =
        admin.traffic(period).stream()
            .collect(Collectors.groupingBy(sample -> sample.region().table()));
    Optional<TableName> table =
        query
            .text("table")
            .filter(name -> !name.isEmpty())
            .map(TableName::of)
            .or(() -> busiest(admin, byTable, measure));
    HeatMap map =
        table
            .map(
                name ->
                    HeatMap.of(
                        admin.regions(name),
                        byTable.getOrDefault(name, List.of()),
                        period,
                        measure,
                        (region, parts) ->
                            request.services().regionKeys().of(admin, region, parts)))
            .orElse(new HeatMap(List.of()));
    reply.json(
        Json.object()
            .put("table", table.map(TableName::toString).orElse(""))
            .put("bands", Json.array(map.bands(), HeatPage::band))
            .put("keys", Json.array(map.hotKeys(HOT_KEYS), HeatPage::hotKey)));
  }

  private static Optional<TableName> busiest(
      Admin admin, Map<TableName, List<TrafficSample>> byTable, HeatMap.Measure measure) {
    return TableViews.ofUsers(admin).stream()
        .map(TableStatus::name)
        .map(
            name ->
                Map.entry(
                    name,
                    byTable.getOrDefault(name, List.of()).stream().mapToLong(measure::of).sum()))
        .max(Comparator.comparingLong(Map.Entry::getValue))
        .map(Map.Entry::getKey);
  }

  private static Json band(HeatMap.Band band) {
    boolean isCold = band.keys.isEmpty();
    return Json.object()
        .put("region", band.region.region().encodedName())
        .put("node", band.region.server().address())
        .put("first", isCold ? "" : DisplayText.sampled(band.keys.firstKey()))
        .put("last", isCold ? "" : DisplayText.sampled(band.keys.lastKey()))
        .put(
            "hottest",
            isCold
                ? ""
                : DisplayText.sampled(
                    Collections.max(
                            band.keys.values(), Comparator.comparingLong(HeatMap.HotKey::sum))
                        .key()))
        .put("sums", out -> out.writeArray(band.sums, 0, band.sums.length));
  }

  private static Json hotKey(HeatMap.HotKey hot) {
    return Json.object()
        .put("key", DisplayText.sampled(hot.key()))
        .put("sum", hot.sum())
        .put("start", startOf(hot.region().region()))
        .put("node", hot.region().server().address());
  }

  private static String startOf(RegionInfo region) {
    return (region.bucket().isSalted() ? "bucket " + region.bucket().index() + " " : "")
        + DisplayText.preview(region.range().start()).text();
  }
}
