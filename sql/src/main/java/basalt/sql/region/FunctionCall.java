package basalt.sql.region;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.extension.SqlFunction;
import basalt.sql.catalog.UserFunction;
import basalt.sql.exec.Execution;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Portable;
import basalt.sql.expr.UserCall;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Runs users' functions outside a region's rows, by a call to a node, which alone loads their code.
 */
public final class FunctionCall {
  static final String METHOD = "function1";

  private FunctionCall() {}

  public static Function<List<Value>, Value> remote(Expr.Call call, Execution execution) {
    return values ->
        ask(execution.view().database(), UserCall.withValues(call, values), true, execution::await)
            .value();
  }

  /** Refuses a function whose code cannot be loaded. */
  public static void check(Expr.Call call, Database database) {
    ask(database, call, false, BasaltException::await);
  }

  private static Unpacker ask(
      Database database, Expr call, boolean runs, Function<CompletableFuture<Bytes>, Bytes> await) {
    Packer request = new Packer().flag(runs);
    Portable.pack(call, request);
    Unpacker answer =
        new Unpacker(
            await
                .apply(
                    database
                        .table(UserFunction.TABLE)
                        .invoke(Bytes.EMPTY, SqlEndpoint.NAME, METHOD, request.toBytes()))
                .array());
    if (!answer.flag()) {
      throw SqlFailure.unpack(answer);
    }
    return answer;
  }

  static Bytes answer(Unpacker request, SqlFunction.Loader loader) {
    boolean runs = request.flag();
    if (!(Portable.unpack(request) instanceof Expr.Call call) || !call.is(UserCall.USER_CALL)) {
      throw Unpacker.malformed();
    }
    Function<List<Value>, Value> function = UserCall.load(call, loader);
    return new Packer()
        .flag(true)
        .value(runs ? function.apply(UserCall.valuesOf(call)) : Value.NULL)
        .toBytes();
  }
}
