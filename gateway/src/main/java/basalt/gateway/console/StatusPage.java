package basalt.gateway.console;

import basalt.api.admin.NodeStatus;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.Json;
import java.io.IOException;

/** The nodes, as the console's script takes them. */
final class StatusPage {
  private StatusPage() {}

  static void send(GatewayRequest request, GatewayReply reply) throws IOException {
    reply.json(Json.array(request.admin().status(), StatusPage::node));
  }

  private static Json node(NodeStatus node) {
    Json.Fields figures = Json.object();
    node.figures()
        .forEach((figure, value) -> figures.put(DisplayText.name(figure), value.longValue()));
    Json.Fields latencies = Json.object();
    node.latencies()
        .forEach(
            latency ->
                latencies.put(
                    DisplayText.name(latency.operation()), Json.array(latency.counts(), Json::of)));
    return Json.object()
        .put("address", node.name().address())
        .put("started", node.name().startCode())
        .put("master", node.isMaster())
        .put("regions", node.regions().size())
        .put("figures", figures)
        .put("latencies", latencies)
        .put("problems", Json.array(node.problems(), Json::of))
        .put("tasks", Json.array(node.tasks(), StatusPage::task))
        .put("slow", Json.array(node.slowRequests(), StatusPage::slowRequest));
  }

  private static Json task(NodeStatus.Task task) {
    return Json.object()
        .put("kind", DisplayText.name(task.kind()))
        .put("subject", task.subject())
        .put("age", task.ageMillis())
        .put("progress", task.progress());
  }

  private static Json slowRequest(NodeStatus.SlowRequest slow) {
    return Json.object()
        .put("operation", DisplayText.name(slow.operation()))
        .put("table", slow.table().toString())
        .put("row", DisplayText.sampled(slow.row()))
        .put("actions", slow.actions())
        .put("age", slow.ageMillis())
        .put("took", slow.tookMillis());
  }
}
