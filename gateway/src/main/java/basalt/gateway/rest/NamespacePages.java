package basalt.gateway.rest;

import basalt.api.TableName;
import basalt.api.admin.Namespace;
import basalt.api.admin.TableStatus;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.Json;
import basalt.gateway.http.UrlPath;
import java.io.IOException;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Namespaces and their properties. */
final class NamespacePages {
  private NamespacePages() {}

  private static String nameOf(GatewayRequest request) {
    return UrlPath.decode(request.variable("namespace")).toText();
  }

  static void list(GatewayRequest request, GatewayReply reply) throws IOException {
    RestRoutes.send(
        request,
        reply,
        Json.object()
            .put(
                "Namespace", Json.array(request.admin().namespaces(), one -> Json.of(one.name()))));
  }

  static void get(GatewayRequest request, GatewayReply reply) throws IOException {
    Map<String, String> configuration = request.admin().namespace(nameOf(request)).configuration();
    Json.Fields properties = Json.object();
    configuration.forEach(properties::put);
    RestRoutes.send(
        request,
        reply,
        Json.object().put("properties", configuration.isEmpty() ? Json.NULL : properties));
  }

  static void tables(GatewayRequest request, GatewayReply reply) throws IOException {
    String namespace = request.admin().namespace(nameOf(request)).name();
    RestRoutes.send(
        request,
        reply,
        ClusterPages.tableList(
            request.admin().tables().stream()
                .map(TableStatus::name)
                .filter(name -> name.namespace().equals(namespace))
                .map(TableName::qualifier)));
  }

  static void create(GatewayRequest request, GatewayReply reply) throws IOException {
    request.admin().createNamespace(read(request));
    reply.header("Location", request.url()).send(201);
  }

  static void replace(GatewayRequest request, GatewayReply reply) throws IOException {
    request.admin().modifyNamespace(read(request));
    reply.send(200);
  }

  static void delete(GatewayRequest request, GatewayReply reply) throws IOException {
    request.admin().deleteNamespace(nameOf(request));
    reply.send(200);
  }

  private static Namespace read(GatewayRequest request) {
    SortedMap<String, String> properties = new TreeMap<>();
    if (request.body().isReadable()) {
      request
          .json()
          .allowOnly("properties")
          .find("properties")
          .ifPresent(
              given -> given.fields().forEach((key, value) -> properties.put(key, value.text())));
    }
    return new Namespace(nameOf(request), properties);
  }
}
