package applications;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;

/**
 * Runs a file of statements by any JDBC driver, and prints their rows and failures. Each ends its
 * line with a semicolon. {@code TENANT name;} connects as a tenant, and {@code TENANT;} as none.
 */
public final class SqlScript {
  public static void main(String[] arguments) throws Exception {
    Connection connection = connect(arguments[0], "");
    String script = Files.readString(Path.of(arguments[1])).replaceAll("(?m)^--.*\n", "");
    for (String text : script.split(";\n")) {
      String sql = text.strip();
      if (sql.startsWith("TENANT")) {
        connection.close();
        connection = connect(arguments[0], sql.substring("TENANT".length()).strip());
      } else {
        run(connection, sql);
      }
    }
    connection.close();
    // Phoenix's driver leaves threads.
    System.exit(0);
  }

  private static Connection connect(String url, String tenant) throws SQLException {
    Properties properties = new Properties();
    if (!tenant.isEmpty()) {
      properties.setProperty("TenantId", tenant);
    }
    Connection connection = DriverManager.getConnection(url, properties);
    connection.setAutoCommit(true);
    return connection;
  }

  private static void run(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        System.out.println("> " + sql);
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          List<String> values = new ArrayList<>();
          for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            values.add(show(rows.getObject(i)));
          }
          System.out.println("> " + values);
        }
      }
    } catch (SQLException e) {
      System.out.println("> FAILED " + sql.replace('\n', ' ') + ": " + e.getMessage());
    }
  }

  private static String show(Object value) throws SQLException {
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    if (value instanceof java.math.BigDecimal decimal) {
      return decimal.stripTrailingZeros().toPlainString();
    }
    if (value instanceof java.util.Date time) {
      return time.getTime() + " ms";
    }
    if (value instanceof Array array) {
      Object elements = array.getArray();
      List<String> shown = new ArrayList<>();
      for (int i = 0; i < java.lang.reflect.Array.getLength(elements); i++) {
        shown.add(show(java.lang.reflect.Array.get(elements, i)));
      }
      return shown.toString();
    }
    return String.valueOf(value);
  }
}
