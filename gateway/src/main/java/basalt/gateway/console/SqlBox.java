package basalt.gateway.console;

import basalt.api.BasaltException;
import basalt.gateway.http.HttpFailure;
import basalt.gateway.http.Json;
import basalt.gateway.http.Reply;
import basalt.gateway.http.Request;
import basalt.gateway.rows.Allowance;
import basalt.sql.Command;
import basalt.sql.Cursor;
import basalt.sql.Outcome;
import basalt.sql.Session;
import basalt.sql.Stopwatch;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Texts;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs one statement, with autocommit, and sends the first rows of its result. */
final class SqlBox {
  private static final int MAX_ROWS = 1000;
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private SqlBox() {}

  static void run(Request request, Reply reply) throws IOException {
    String sql = request.json().allowOnly("sql").get("sql").text();
    Stopwatch watch = new Stopwatch();
    watch.limit(TIMEOUT.toMillis());
    try (Session session = request.services().engines().apply(request.database()).open(watch)) {
      session.setAutoCommit(true);
      Outcome outcome = session.execute(Command.of(sql), Outcome.Expected.EITHER);
      reply.json(
          outcome instanceof Cursor cursor
              ? read(cursor, request.claim())
              : Json.object().put("changed", ((Outcome.Count) outcome).rows()));
    } catch (SqlFailure e) {
      if (e.getCause() instanceof BasaltException cause) {
        throw cause;
      }
      throw new HttpFailure(400, e.getMessage());
    }
  }

  private static Json read(Cursor cursor, Allowance.Claim claim) {
    try (cursor) {
      List<Json> rows = new ArrayList<>();
      while (rows.size() < MAX_ROWS && cursor.next()) {
        List<Json> values = new ArrayList<>();
        for (int i = 0; i < cursor.columns().size(); i++) {
          String text =
              cursor.get(i).isNull()
                  ? null
                  : Shown.cut(Texts.display(cursor.get(i), cursor.columns().get(i).type()));
          claim.add(Allowance.OBJECT_BYTES + (text == null ? 0L : text.length()));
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
