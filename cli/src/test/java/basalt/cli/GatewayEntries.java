package basalt.cli;

import basalt.api.TableName;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.protocol.TType;

/** A sample request for each HTTP route and Thrift method, and who may make it. */
final class GatewayEntries {
  static final TableName TABLE = TableName.of("shop:ledger");

  /** Stands for the id of a scanner that the caller has just opened. */
  static final int SCANNER = -7;

  enum Role {
    NOBODY,
    COLUMN_READER,
    READER,
    WRITER,
    READER_AND_WRITER,
    CREATOR,
    GLOBAL_ADMIN
  }

  private static final Set<Role> ANYONE = EnumSet.allOf(Role.class);
  private static final Set<Role> ANY_RIGHT = EnumSet.complementOf(EnumSet.of(Role.NOBODY));
  private static final Set<Role> SOME_READ =
      Set.of(Role.COLUMN_READER, Role.READER, Role.READER_AND_WRITER);
  private static final Set<Role> WRITERS = Set.of(Role.WRITER, Role.READER_AND_WRITER);
  private static final Set<Role> BOTH = Set.of(Role.READER_AND_WRITER);
  private static final Set<Role> DEFINERS = Set.of(Role.CREATOR, Role.GLOBAL_ADMIN);
  private static final Set<Role> ADMINS = Set.of(Role.GLOBAL_ADMIN);

  record Page(Set<Role> allowed, String body) {}

  /** A struct is a map from the fields' numbers. */
  record Method(Set<Role> allowed, List<Object> arguments) {}

  static final Map<String, Page> PAGES = new TreeMap<>();
  static final Map<String, Method> METHODS = new TreeMap<>();

  static final Map<String, Method> METHODS_2 = new TreeMap<>();

  /** The only routes that need no credentials: the health checks, and the sign-in page's files. */
  static final Set<String> OPEN =
      Set.of(
          "GET /health/live",
          "GET /health/ready",
          "GET /console/console.css",
          "GET /console/icon.svg",
          "GET /console/sign-in.js");

  static {
    pages(ANYONE, "{'request':'closeConnection','connectionId':'a'}", "POST", "/");
    pages(
        ANYONE,
        "",
        "GET",
        """
        / /sql /health/live /health/ready /metrics /console/status /console/tables /console/heat
        /console/console.css /console/icon.svg /console/sign-in.js /console/{script} /console/session
        /console/sql/tables /console/queries /console/conflicts /console/streams /console/peers
        /console/backups /rest /rest/version /rest/version/rest
        /rest/version/cluster /rest/status/cluster /rest/namespaces\
        """);
    pages(
        ANY_RIGHT,
        "",
        "GET",
        """
        /console/tables/{table}/regions /rest/namespaces/{namespace} /rest/namespaces/{namespace}/tables
        /rest/{table}/exists /rest/{table}/regions /rest/{table}/schema\
        """);
    pages(
        SOME_READ,
        "",
        "GET",
        """
        /console/tables/{table}/rows /rest/{table}/multiget /rest/{table}/multiget/{columns}
        /rest/{table}/{rows...} /rest/{table}/scanner/{id} /console/tables/{table}/value\
        """);
    pages(ANYONE, "", "POST DELETE", "/console/session");
    pages(ANYONE, "", "DELETE", "/console/queries/{query}");
    pages(SOME_READ, "", "DELETE", "/rest/{table}/scanner/{id}");
    pages(SOME_READ, "{}", "PUT POST", "/rest/{table}/scanner");
    pages(
        SOME_READ,
        "{\"sql\": \"SELECT \\\"open\\\" FROM \\\"shop\\\".\\\"ledger\\\"\"}",
        "POST",
        "/console/sql");
    pages(
        WRITERS,
        "{\"Row\": [{\"key\": \"bmV3\", \"Cell\": [{\"column\": \"Zjpu\", \"$\": \"\"}]}]}",
        "PUT POST",
        "/rest/{table}/{rows...}");
    pages(WRITERS, "", "DELETE", "/rest/{table}/{rows...}");
    pages(DEFINERS, "{\"ColumnSchema\": [{\"name\": \"f\"}]}", "PUT POST", "/rest/{table}/schema");
    pages(DEFINERS, "", "DELETE", "/rest/{table}/schema");
    pages(ADMINS, "{}", "PUT POST", "/rest/namespaces/{namespace}");
    pages(ADMINS, "", "DELETE", "/rest/namespaces/{namespace}");

    String table = TABLE.toString();
    long time = Long.MAX_VALUE - 1;
    List<String> rows = List.of("ada");
    List<String> columns = List.of("f");
    Map<Integer, Object> change = Map.of(2, "f:n", 3, "");
    Map<Integer, Object> increment = Map.of(1, table, 2, "new", 3, "f:count", 4, 1L);
    methods(
        ANYONE, "getThriftServerType getClusterId getTableNames getTableNamesWithIsTableEnabled");
    methods(ANY_RIGHT, "isTableEnabled getColumnDescriptors getTableRegions getRegionInfo", table);
    methods(DEFINERS, "createTable", table, List.of(Map.of(1, "f:")));
    methods(DEFINERS, "enableTable disableTable deleteTable compact majorCompact", table);
    methods(SOME_READ, "get getVer", table, "ada", "f:open", 1);
    methods(SOME_READ, "getVerTs", table, "ada", "f:open", time, 1);
    methods(SOME_READ, "getRow getRowTs", table, "ada", time);
    methods(
        SOME_READ,
        "getRowWithColumns getRowWithColumnsTs scannerOpenWithPrefix scannerOpen scannerOpenTs",
        table,
        "ada",
        columns,
        time);
    methods(SOME_READ, "getRows getRowsTs", table, rows, time);
    methods(SOME_READ, "getRowsWithColumns getRowsWithColumnsTs", table, rows, columns, time);
    methods(SOME_READ, "scannerOpenWithScan", table, Map.of());
    methods(SOME_READ, "scannerOpenWithStop scannerOpenWithStopTs", table, "a", "z", columns, time);
    methods(SOME_READ, "scannerGet scannerGetList scannerClose", SCANNER, 9);
    methods(WRITERS, "mutateRow mutateRowTs", table, "new", List.of(change), 1L);
    methods(
        WRITERS,
        "mutateRows mutateRowsTs",
        table,
        List.of(Map.of(1, "new", 2, List.of(change))),
        1L);
    methods(WRITERS, "deleteAll deleteAllTs", table, "new", "f:n", 1L);
    methods(WRITERS, "deleteAllRow deleteAllRowTs", table, "new", 1L);
    methods(BOTH, "checkAndPut", table, "new", "f:hidden", 0, "", change);
    methods(BOTH, "atomicIncrement", table, "new", "f:count", 1L);
    methods(BOTH, "increment", increment);
    methods(BOTH, "incrementRows", List.of(increment));
    methods(BOTH, "append", Map.of(1, table, 2, "ada", 3, List.of("f:hidden"), 4, List.of("")));
  }

  static {
    String table = TABLE.toString();
    Map<Integer, Object> name = Map.of(1, TABLE.namespace(), 2, TABLE.qualifier());
    Map<Integer, Object> family = Map.of(1, "f");
    Map<Integer, Object> get = Map.of(1, "ada");
    Map<Integer, Object> put = Map.of(1, "new", 2, List.of(Map.of(1, "f", 2, "n", 3, "")));
    Map<Integer, Object> delete = Map.of(1, "new");
    Map<Integer, Object> changes = Map.of(1, "new", 2, List.of(Map.of(1, put)));
    methods2(
        ANYONE,
        "listNamespaces listNamespaceDescriptors getSlowLogResponses clearSlowLogResponses"
            + " getTableDescriptorsByPattern getTableNamesByPattern");
    methods2(
        ANY_RIGHT,
        "getTableDescriptor isTableEnabled isTableDisabled tableExists isTableAvailable"
            + " isTableAvailableWithSplit",
        name);
    methods2(ANY_RIGHT, "getTableDescriptors", List.of(name));
    methods2(
        ANY_RIGHT,
        "getNamespaceDescriptor getTableDescriptorsByNamespace getTableNamesByNamespace",
        TABLE.namespace());
    methods2(ANY_RIGHT, "getRegionLocation getAllRegionLocations", table, "ada");
    methods2(DEFINERS, "createTable modifyTable", Map.of(1, name, 2, List.of(family)));
    methods2(DEFINERS, "enableTable disableTable deleteTable truncateTable", name);
    methods2(DEFINERS, "addColumnFamily modifyColumnFamily", name, family);
    methods2(DEFINERS, "deleteColumnFamily", name, "g");
    methods2(ADMINS, "createNamespace modifyNamespace", Map.of(1, TABLE.namespace()));
    methods2(ADMINS, "deleteNamespace", TABLE.namespace());
    methods2(SOME_READ, "get exists", table, get);
    methods2(SOME_READ, "getMultiple existsAll", table, List.of(get));
    methods2(SOME_READ, "openScanner getScannerResults", table, Map.of(), 9);
    methods2(SOME_READ, "getScannerRows closeScanner", SCANNER, 9);
    methods2(WRITERS, "put", table, put);
    methods2(WRITERS, "putMultiple", table, List.of(put));
    methods2(WRITERS, "deleteSingle", table, delete);
    methods2(WRITERS, "deleteMultiple", table, List.of(delete));
    methods2(WRITERS, "mutateRow", table, changes);
    methods2(BOTH, "checkAndPut", table, "new", "f", "hidden", "", put);
    methods2(BOTH, "checkAndDelete", table, "new", "f", "hidden", "", delete);
    methods2(BOTH, "checkAndMutate", table, "new", "f", "hidden", 2, "", changes);
    methods2(BOTH, "increment", table, Map.of(1, "new", 2, List.of(Map.of(1, "f", 2, "count"))));
    methods2(BOTH, "append", table, put);
  }

  private GatewayEntries() {}

  private static void methods2(Set<Role> allowed, String names, Object... arguments) {
    add(METHODS_2, allowed, names, arguments);
  }

  private static void pages(Set<Role> allowed, String body, String verbs, String patterns) {
    for (String verb : verbs.split(" ")) {
      Stream.of(patterns.split("\\s+"))
          .forEach(pattern -> PAGES.put(verb + " " + pattern, new Page(allowed, body)));
    }
  }

  private static void methods(Set<Role> allowed, String names, Object... arguments) {
    add(METHODS, allowed, names, arguments);
  }

  private static void add(
      Map<String, Method> api, Set<Role> allowed, String names, Object... arguments) {
    Stream.of(names.split(" "))
        .forEach(name -> api.put(name, new Method(allowed, List.of(arguments))));
  }

  static void write(TProtocol out, Object value) throws TException {
    if (value instanceof String text) {
      out.writeString(text);
    } else if (value instanceof Integer number) {
      out.writeI32(number);
    } else if (value instanceof Long number) {
      out.writeI64(number);
    } else if (value instanceof List<?> list) {
      out.writeListBegin(new TList(typeOf(list.get(0)), list.size()));
      for (Object item : list) {
        write(out, item);
      }
    } else {
      out.writeStructBegin(new TStruct());
      for (Map.Entry<?, ?> field : ((Map<?, ?>) value).entrySet()) {
        out.writeFieldBegin(
            new TField("", typeOf(field.getValue()), ((Integer) field.getKey()).shortValue()));
        write(out, field.getValue());
      }
      out.writeFieldStop();
    }
  }

  private static byte typeOf(Object value) {
    return value instanceof String
        ? TType.STRING
        : value instanceof Integer
            ? TType.I32
            : value instanceof Long ? TType.I64 : value instanceof List ? TType.LIST : TType.STRUCT;
  }
}
