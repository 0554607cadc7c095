package basalt.gateway.console;

import basalt.api.BasaltException;
import basalt.api.TableName;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.HttpFailure;
import basalt.gateway.http.Json;
import basalt.gateway.http.JsonInput;
import basalt.gateway.http.UrlPath;
import basalt.gateway.rows.CallMemory;
import basalt.sql.Command;
import basalt.sql.Cursor;
import basalt.sql.Outcome;
import basalt.sql.Session;
import basalt.sql.StatementTimeout;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Names;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Texts;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Runs one statement, with autocommit, and sends the first rows of its result. The server keeps no
 * session: each answer has the session's state, which the page sends with its next statement.
 */
final class SqlBox {
  private static final int MAX_ROWS = 1000;

  /** Values are sent whole, since to open one later would mean running the statement again. */
  private static final int MAX_CHARACTERS = 4 << 20;

  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private SqlBox() {}

  static void run(GatewayRequest request, GatewayReply reply) throws IOException {
    JsonInput body = request.json().allowOnly("sql", "session", "run");
    // The page numbers its runs, and so finds its own among the running queries, to cancel it.
    String client = "console" + body.find("run").map(run -> " " + run.number(0)).orElse("");
    Optional<JsonInput> state = body.find("session");
    StatementTimeout watch = new StatementTimeout();
    try (Session session =
        request.services().engines().apply(request.database()).open(watch, client)) {
      watch.limit(session.clock(), TIMEOUT.toMillis());
      session.setAutoCommit(true);
      state.ifPresent(given -> restore(given, session));
      Outcome outcome =
          session.execute(Command.of(body.get("sql").text()), Outcome.Expected.EITHER);
      if (session.hasBegun()) {
        throw new HttpFailure(
            400,
            "Here each statement is a transaction of its own. For BEGIN, use basalt sql or JDBC.");
      }
      if (state.isEmpty() && !session.schema().isEmpty()) {
        throw new HttpFailure(
            400,
            "USE would be forgotten, as this request has no \"session\". Write SCHEMA.TABLE, or"
                + " send \"session\": {} and then the session of each answer.");
      }
      Json.Fields answer =
          outcome instanceof Cursor cursor
              ? read(cursor, request.claim())
              : Json.object().put("changed", ((Outcome.Count) outcome).rows());
      if (state.isPresent()) {
        answer
            .put("aboutRows", !(outcome instanceof Outcome.Count count) || count.isAboutRows())
            .put("session", stateOf(session));
      }
      reply.json(answer);
    } catch (SqlFailure e) {
      if (e.getCause() instanceof BasaltException cause) {
        throw cause;
      }
      throw new HttpFailure(400, e.getMessage());
    }
  }

  /** Lists what statements can name. */
  static void tables(GatewayRequest request, GatewayReply reply) throws IOException {
    reply.json(
        Json.array(
            request.services().engines().apply(request.database()).relations(),
            relation ->
                Json.object()
                    .put("schema", Names.schema(relation.name().namespace()))
                    .put("name", relation.name().qualifier())
                    .put("columns", Json.array(relation.visibleColumns(), SqlBox::column))));
  }

  private static Json column(ColumnDef column) {
    return Json.object()
        .put("name", column.name())
        .put("type", column.type().toString())
        .put("key", column.isKey());
  }

  private static void restore(JsonInput state, Session session) {
    state.allowOnly("schema", "sequences");
    session.setSchema(state.find("schema").map(JsonInput::text).orElse(""));
    for (JsonInput sequence : state.list("sequences")) {
      session
          .sequenceValues()
          .put(
              TableName.of(sequence.get("name").text()),
              UrlPath.number(
                  "A sequence's value",
                  sequence.get("value").text(),
                  Long.MIN_VALUE,
                  Long.MAX_VALUE));
    }
  }

  /** The values are text, since JavaScript's numbers would round them. */
  private static Json stateOf(Session session) {
    return Json.object()
        .put("schema", session.schema())
        .put(
            "sequences",
            Json.array(
                List.copyOf(session.sequenceValues().entrySet()),
                sequence ->
                    Json.object()
                        .put("name", sequence.getKey().toString())
                        .put("value", sequence.getValue().toString())));
  }

  private static Json.Fields read(Cursor cursor, CallMemory.Claim claim) {
    try (cursor) {
      List<Json> rows = new ArrayList<>();
      long characters = 0;
      while (rows.size() < MAX_ROWS && characters < MAX_CHARACTERS && cursor.next()) {
        List<Json> values = new ArrayList<>();
        for (int i = 0; i < cursor.columns().size(); i++) {
          String text =
              cursor.get(i).isNull()
                  ? null
                  : Texts.display(cursor.get(i), cursor.columns().get(i).type());
          long length = text == null ? 0 : text.length();
          characters += length;
          claim.add(CallMemory.OBJECT_BYTES + Character.BYTES * length);
          values.add(text == null ? Json.NULL : Json.of(text));
        }
        rows.add(Json.array(values, value -> value));
      }
      return Json.object()
          .put("columns", Json.array(cursor.columns(), column -> Json.of(column.label())))
          .put("rows", Json.array(rows, row -> row))
          .put("cut", cursor.next());
    }
  }
}
