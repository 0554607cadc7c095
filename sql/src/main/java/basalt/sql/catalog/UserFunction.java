package basalt.sql.catalog;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.schema.SqlOption;
import basalt.api.schema.TableSchema;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Typing;
import basalt.sql.expr.UserCall;
import basalt.sql.value.Casts;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * A function that CREATE FUNCTION has named. All are options of one table, which has no rows.
 *
 * @param jar in the operator's folder; or nothing, for the first there that has the class
 */
public record UserFunction(
    String name, List<Argument> arguments, SqlType result, String className, String jar) {
  public static final TableName TABLE = new TableName("SYSTEM", "FUNCTION");

  private static final String PREFIX = "FUNCTION$";
  private static final int FORMAT_VERSION = 1;

  /** An argument, which may be left out if it has a value for that. */
  public record Argument(SqlType type, Optional<Value> fallback) {}

  public static Optional<UserFunction> find(String name, TableSchema table) {
    return table.options().text(PREFIX + name).map(text -> unpack(name, text));
  }

  public static List<UserFunction> all(TableSchema table) {
    return table.options().attributes().keySet().stream()
        .map(Bytes::toText)
        .filter(option -> option.startsWith(PREFIX))
        .flatMap(option -> find(option.substring(PREFIX.length()), table).stream())
        .toList();
  }

  /** The next revision has the master refuse a change that was worked out before another. */
  public TableSchema storeIn(TableSchema table) {
    Packer out = new Packer().count(FORMAT_VERSION);
    out.list(
        arguments,
        (argument, each) -> {
          argument.type.pack(each);
          each.list(argument.fallback.stream().toList(), (value, list) -> list.value(value));
        });
    result.pack(out);
    return SqlOption.revise(
        table.with(
            PREFIX + name,
            Base64.getEncoder().encodeToString(out.text(className).text(jar).toArray())),
        PREFIX);
  }

  public static TableSchema remove(String name, TableSchema table) {
    return SqlOption.revise(
        new TableSchema(table.name(), table.families(), table.options().without(PREFIX + name)),
        PREFIX);
  }

  private static UserFunction unpack(String name, String text) {
    Unpacker in = new Unpacker(Base64.getDecoder().decode(text));
    if (in.count() != FORMAT_VERSION) {
      throw SqlError.STORAGE.exception(
          "Function %s is stored in a form that this version of Basalt does not know.", name);
    }
    return new UserFunction(
        name,
        in.list(
            each ->
                new Argument(
                    SqlType.unpack(each), each.list(Unpacker::value).stream().findFirst())),
        SqlType.unpack(in),
        in.text(),
        in.text());
  }

  public Expr.Call call(List<Expr> given) {
    List<Expr> all = new ArrayList<>();
    for (Argument argument : arguments) {
      Optional<Expr> value =
          all.size() < given.size()
              ? Optional.of(given.get(all.size()))
              : argument.fallback.map(fallback -> new Expr.Constant(fallback, argument.type));
      if (given.size() > arguments.size()
          || value.filter(each -> Casts.isAssignable(each.type(), argument.type)).isEmpty()) {
        throw SqlError.TYPE_MISMATCH.exception(
            "%s takes (%s), not (%s).",
            name,
            Expr.list(arguments.stream().map(Argument::type).toList()),
            Expr.list(given.stream().map(Expr::type).toList()));
      }
      all.add(Typing.convert(value.orElseThrow(), argument.type));
    }
    return UserCall.of(name, jar, className, all, result);
  }
}
