package basalt.gateway.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.gateway.http.Addresses;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.HttpFailure;
import basalt.gateway.http.Json;
import basalt.gateway.http.JsonInput;
import basalt.gateway.http.SignIns;
import java.io.IOException;
import java.util.Base64;
import java.util.Optional;

/** Signing in and out, and what the page needs to know of its user and its node. */
final class SignInPages {
  private static final int UNAUTHORIZED = 401;

  private SignInPages() {}

  /** A stranger gets the sign-in page at the same address, so a link still leads to its view. */
  static void home(GatewayRequest request, GatewayReply reply) throws IOException {
    try {
      request.database();
    } catch (HttpFailure e) {
      if (e.status() != UNAUTHORIZED) {
        throw e;
      }
      PageFiles.send(UNAUTHORIZED, "sign-in.html", reply);
      return;
    }
    PageFiles.send(200, "index.html", reply);
  }

  /** Takes a user and password, or a token, or for the browser's certificate nothing. */
  static void signIn(GatewayRequest request, GatewayReply reply) throws IOException {
    Optional<String> authorization =
        request.body().isReadable()
            ? Optional.of(authorizationOf(request.json()))
            : Optional.empty();
    request.caller().prove(authorization);
    SignIns signIns = request.services().signIns();
    authorization.ifPresentOrElse(
        proven -> signIns.signIn(request.headers(), proven, reply),
        () -> signIns.signInByCertificate(request.headers(), reply));
    reply.send(204);
  }

  private static String authorizationOf(JsonInput body) {
    Optional<JsonInput> token = body.allowOnly("user", "password", "token").find("token");
    if (token.isPresent()) {
      return "Bearer " + token.get().text();
    }
    String pair = body.get("user").text() + ":" + body.get("password").text();
    return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
  }

  static void signOut(GatewayRequest request, GatewayReply reply) throws IOException {
    request.services().signIns().signOut(request.headers(), reply);
    reply.send(204);
  }

  static void describe(GatewayRequest request, GatewayReply reply) throws IOException {
    Addresses addresses = request.services().addresses();
    reply.json(
        Json.object()
            .put("user", request.admin().access().user().map(Json::of).orElse(Json.NULL))
            .put("rpc", addresses.rpc())
            .put("zooKeeper", addresses.zooKeeper())
            .put("thriftPort", addresses.thriftPort()));
  }
}
