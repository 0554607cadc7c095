package basalt.gateway.rest;

import basalt.api.TableName;
import basalt.api.admin.Namespace;
import basalt.api.admin.TableStatus;
import basalt.gateway.http.Json;
import basalt.gateway.http.Reply;
import basalt.gateway.http.Request;
import basalt.gateway.http.Target;
import java.io.IOException;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Namespaces and their properties. */
final class NamespacePages {
  private NamespacePages() {}

  private static String nameOf(Request request) {
    return Target.decode(request.variable("namespace")).toText();
  }

  static void list(Request request, Reply reply) throws IOException {
    RestRoutes.send(
        request,
        reply,
        Json.object()
            .put(
                "Namespace", Json.array(request.admin().namespaces(), one -> Json.of(one.name()))));
  }

  static void get(Request request, Reply reply) throws IOException {
    Map<String, String> configuration = request.admin().namespace(nameOf(request)).configuration();
    Json.Fields properties = Json.object();
    configuration.forEach(properties::put);
    RestRoutes.send(
        request,
        reply,
        Json.object().put("properties", configuration.isEmpty() ? Json.NULL : properties));
  }

  static void tables(Request request, Reply reply) throws IOException {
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

  static void create(Request request, Reply reply) throws IOException {
    request.admin().createNamespace(read(request));
    reply.header("Location", request.url()).send(201);
  }

  static void replace(Request request, Reply reply) throws IOException {
    request.admin().modifyNamespace(read(request));
    reply.send(200);
  }

  static void delete(Request request, Reply reply) throws IOException {
    request.admin().deleteNamespace(nameOf(request));
    reply.send(200);
  }

  private static Namespace read(Request request) {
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
