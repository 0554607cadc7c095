package basalt.gateway.console;

import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.TableStatus;
import basalt.api.admin.TrafficSample;
import basalt.api.schema.Options;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.Json;
import basalt.gateway.http.UrlPath;
import basalt.gateway.rows.TableViews;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The {@link HeatMap} of a table, or with none named of the busiest. */
final class HeatPage {
  private HeatPage() {}

  static void send(GatewayRequest request, GatewayReply reply) throws IOException {
    UrlPath query = request.target();
    Duration period =
        Duration.ofSeconds(query.number("seconds", 1, Duration.ofHours(1).toSeconds()).orElse(60L));
    HeatMap.Measure measure =
        query
            .text("by")
            .flatMap(text -> Options.NONE.with("by", text).choice("by", HeatMap.Measure.class))
            .orElse(HeatMap.Measure.REQUESTS);
    Map<TableName, List<TrafficSample>> byTable =
        request.admin().traffic(period).stream()
            .collect(Collectors.groupingBy(sample -> sample.region().table()));
    Optional<TableName> table =
        query
            .text("table")
            .filter(name -> !name.isEmpty())
            .map(TableName::of)
            .or(
                () ->
                    TableViews.ofUsers(request.admin()).stream()
                        .map(TableStatus::name)
                        .max(
                            Comparator.comparingLong(
                                name ->
                                    byTable.getOrDefault(name, List.of()).stream()
                                        .mapToLong(measure::of)
                                        .sum())));
    List<HeatMap.Band> bands =
        table
            .map(
                name ->
                    HeatMap.of(
                        request.admin().regions(name),
                        byTable.getOrDefault(name, List.of()),
                        period,
                        measure))
            .orElse(List.of());
    reply.json(
        Json.object()
            .put("table", table.map(TableName::toString).orElse(""))
            .put("bands", Json.array(bands, HeatPage::band)));
  }

  private static Json band(HeatMap.Band band) {
    RegionInfo region = band.region.region();
    return Json.object()
        .put("region", region.encodedName())
        .put(
            "start",
            (region.bucket().isSalted() ? "bucket " + region.bucket().index() + " " : "")
                + DisplayText.brief(region.range().start()))
        .put("node", band.region.server().address())
        .put("first", band.keys.isEmpty() ? "" : DisplayText.brief(band.keys.first()))
        .put("last", band.keys.isEmpty() ? "" : DisplayText.brief(band.keys.last()))
        .put("sums", out -> out.writeArray(band.sums, 0, band.sums.length));
  }
}
