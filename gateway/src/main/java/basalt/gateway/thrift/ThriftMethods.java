package basalt.gateway.thrift;

import static basalt.gateway.thrift.Struct.NONE;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All methods of the API. The numbers say which arguments hold what. */
public final class ThriftMethods {
  private static final int IO_ERROR = 1;
  private static final int ILLEGAL_ARGUMENT = 2;
  private static final int ALREADY_EXISTS = 3;

  /** Which exceptions a method uses. */
  enum Failures {
    UNDECLARED,
    IO,
    IO_AND_ARGUMENT
  }

  record Method(String name, Failures failures, Function<ThriftCall, SentValue> body) {
    /** Returns the result that carries a failure, if the method declares any. */
    Optional<SentValue> resultOf(BasaltException failure) {
      if (failures == Failures.UNDECLARED) {
        return Optional.empty();
      }
      SentValue message = SentValue.of(hbaseName(failure.code()) + ": " + failure.getMessage());
      if (failure.code() == ErrorCode.TABLE_EXISTS) {
        return Optional.of(SentValue.structFrom(ALREADY_EXISTS, SentValue.struct(message)));
      }
      return Optional.of(
          (failure.code() == ErrorCode.INVALID_ARGUMENT
                      || failure.code() == ErrorCode.WRITE_TOO_BIG)
                  && failures == Failures.IO_AND_ARGUMENT
              ? SentValue.structFrom(
                  ILLEGAL_ARGUMENT, SentValue.struct(SentValue.of(failure.getMessage())))
              : SentValue.structFrom(
                  IO_ERROR, SentValue.struct(message, SentValue.of(failure.code().isRetriable()))));
    }
  }

  private static final Map<String, Method> BY_NAME =
      Stream.of(
              new Method("getThriftServerType", Failures.UNDECLARED, call -> SentValue.of(1)),
              new Method(
                  "getClusterId",
                  Failures.UNDECLARED,
                  call -> SentValue.of(call.admin().metrics().clusterId())),
              plain("getTableNames", TableCalls::names),
              plain("getTableNamesWithIsTableEnabled", TableCalls::states),
              plain(
                  "isTableEnabled",
                  call -> SentValue.of(call.admin().table(call.tableName()).enabled())),
              plain("getColumnDescriptors", TableCalls::families),
              plain("getTableRegions", TableCalls::regions),
              plain("getRegionInfo", TableCalls::regionOf),
              checked("createTable", doing(TableCalls::create)),
              plain("enableTable", doing(call -> call.admin().enableTable(call.tableName()))),
              plain("disableTable", doing(call -> call.admin().disableTable(call.tableName()))),
              plain("deleteTable", doing(call -> call.admin().deleteTable(call.tableName()))),
              plain("compact", doing(call -> TableCalls.compact(call, false))),
              plain("majorCompact", doing(call -> TableCalls.compact(call, true))),
              plain("get", call -> ReadCalls.cells(call, NONE, NONE)),
              plain("getVer", call -> ReadCalls.cells(call, NONE, 4)),
              plain("getVerTs", call -> ReadCalls.cells(call, 4, 5)),
              plain("getRow", call -> ReadCalls.row(call, NONE, NONE)),
              plain("getRowWithColumns", call -> ReadCalls.row(call, 3, NONE)),
              plain("getRowTs", call -> ReadCalls.row(call, NONE, 3)),
              plain("getRowWithColumnsTs", call -> ReadCalls.row(call, 3, 4)),
              plain("getRows", call -> ReadCalls.rows(call, NONE, NONE)),
              plain("getRowsWithColumns", call -> ReadCalls.rows(call, 3, NONE)),
              plain("getRowsTs", call -> ReadCalls.rows(call, NONE, 3)),
              plain("getRowsWithColumnsTs", call -> ReadCalls.rows(call, 3, 4)),
              plain("scannerOpenWithScan", ReadCalls::openWithScan),
              plain("scannerOpenWithPrefix", ReadCalls::openWithPrefix),
              plain("scannerOpen", call -> ReadCalls.open(call, NONE, 3, NONE)),
              plain("scannerOpenTs", call -> ReadCalls.open(call, NONE, 3, 4)),
              plain("scannerOpenWithStop", call -> ReadCalls.open(call, 3, 4, NONE)),
              plain("scannerOpenWithStopTs", call -> ReadCalls.open(call, 3, 4, 5)),
              checked("scannerGet", call -> ReadCalls.next(call, 1)),
              checked("scannerGetList", call -> ReadCalls.next(call, call.arguments().number(2))),
              checked("scannerClose", doing(ReadCalls::close)),
              checked("mutateRow", doing(call -> WriteCalls.mutateRow(call, NONE))),
              checked("mutateRowTs", doing(call -> WriteCalls.mutateRow(call, 4))),
              checked("mutateRows", doing(call -> WriteCalls.mutateRows(call, NONE))),
              checked("mutateRowsTs", doing(call -> WriteCalls.mutateRows(call, 3))),
              checked("checkAndPut", WriteCalls::checkAndPut),
              plain("deleteAll", doing(call -> WriteCalls.delete(call, 3, NONE))),
              plain("deleteAllTs", doing(call -> WriteCalls.delete(call, 3, 4))),
              plain("deleteAllRow", doing(call -> WriteCalls.delete(call, NONE, NONE))),
              plain("deleteAllRowTs", doing(call -> WriteCalls.delete(call, NONE, 3))),
              plain(
                  "atomicIncrement",
                  call -> SentValue.of(WriteCalls.increment(call, call.arguments()))),
              plain(
                  "increment",
                  doing(call -> WriteCalls.increment(call, call.arguments().struct(1)))),
              plain("incrementRows", doing(WriteCalls::incrementRows)),
              plain("append", WriteCalls::append))
          .collect(Collectors.toUnmodifiableMap(Method::name, method -> method));

  private ThriftMethods() {}

  public static SortedSet<String> names() {
    return new TreeSet<>(BY_NAME.keySet());
  }

  static Optional<Method> find(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  private static Method plain(String name, Function<ThriftCall, SentValue> body) {
    return new Method(name, Failures.IO, body);
  }

  private static Method checked(String name, Function<ThriftCall, SentValue> body) {
    return new Method(name, Failures.IO_AND_ARGUMENT, body);
  }

  private static Function<ThriftCall, SentValue> doing(Consumer<ThriftCall> action) {
    return call -> {
      action.accept(call);
      return SentValue.NOTHING;
    };
  }

  /** Thrift has no codes, so programs look for these names in the message. */
  private static String hbaseName(ErrorCode code) {
    return "org.apache.hadoop.hbase."
        + switch (code) {
          case ACCESS_DENIED -> "security.AccessDeniedException";
          case TABLE_NOT_FOUND -> "TableNotFoundException";
          case TABLE_EXISTS -> "TableExistsException";
          case TABLE_NOT_ENABLED -> "TableNotEnabledException";
          case TABLE_NOT_DISABLED -> "TableNotDisabledException";
          case NAMESPACE_NOT_FOUND -> "NamespaceNotFoundException";
          case FAMILY_NOT_FOUND -> "regionserver.NoSuchColumnFamilyException";
          default -> code.isRetriable() ? "HBaseIOException" : "DoNotRetryIOException";
        };
  }
}
