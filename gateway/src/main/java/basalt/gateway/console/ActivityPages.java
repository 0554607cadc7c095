package basalt.gateway.console;

import basalt.api.TableName;
import basalt.api.admin.Activity;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.HttpFailure;
import basalt.gateway.http.Json;
import basalt.gateway.http.UrlPath;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The running queries and the conflicts of all nodes, as far as the caller may see them. */
final class ActivityPages {
  private record Placed(String node, Activity.Query query) {}

  private record Cause(String user, TableName table, String reason) {}

  private ActivityPages() {}

  static void queries(GatewayRequest request, GatewayReply reply) throws IOException {
    List<Placed> queries =
        request.admin().status().stream()
            .flatMap(
                node ->
                    node.activity().queries().stream()
                        .map(query -> new Placed(node.name().address(), query)))
            .sorted(Comparator.comparingLong(placed -> -placed.query().ageMillis()))
            .toList();
    reply.json(Json.array(queries, ActivityPages::query));
  }

  /** The id is text, since a script's numbers have only 53 bits. */
  private static Json query(Placed placed) {
    Activity.Query query = placed.query();
    return Json.object()
        .put("id", Long.toString(query.id()))
        .put("node", placed.node())
        .put("user", query.user())
        .put("client", query.client())
        .put("sql", query.sql())
        .put("age", query.ageMillis())
        .put("rows", query.rows())
        .put("cancelled", query.isCancelled());
  }

  static void cancel(GatewayRequest request, GatewayReply reply) throws IOException {
    long id =
        UrlPath.number("A query's id", request.variable("query"), Long.MIN_VALUE, Long.MAX_VALUE);
    if (!request.admin().cancelQuery(id)) {
      throw new HttpFailure(404, "The query has ended, or its node does not answer.");
    }
    reply.send(204);
  }

  static void conflicts(GatewayRequest request, GatewayReply reply) throws IOException {
    Map<Cause, Activity.Conflict> byCause = new HashMap<>();
    request.admin().status().stream()
        .flatMap(node -> node.activity().conflicts().stream())
        .forEach(
            part ->
                byCause.merge(
                    new Cause(part.user(), part.table(), part.reason()), part, ActivityPages::sum));
    reply.json(
        Json.array(
            byCause.values(),
            conflict ->
                Json.object()
                    .put("user", conflict.user())
                    .put("table", conflict.table().toString())
                    .put("reason", DisplayText.message(conflict.reason()))
                    .put("count", conflict.count())
                    .put("age", conflict.ageMillis())));
  }

  private static Activity.Conflict sum(Activity.Conflict one, Activity.Conflict other) {
    return new Activity.Conflict(
        one.user(),
        one.table(),
        one.reason(),
        one.count() + other.count(),
        Math.min(one.ageMillis(), other.ageMillis()));
  }
}
