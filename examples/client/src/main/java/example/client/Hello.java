package example.client;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.NullMarked;

/** Writes a row with the client, and reads it with JDBC. Takes the RPC and the HTTP address. */
@NullMarked
public final class Hello {
  private Hello() {}

  public static void main(String[] addresses) throws SQLException {
    try (Database database = Basalt.connect(addresses[0])) {
      database.admin().createTable(TableSchema.of("HELLO", FamilySchema.of("F")), List.of());
      database
          .table("HELLO")
          .write(Mutation.put(Bytes.of("ada")).value("F", "GREETING", Bytes.of("Hello, Ada")));
    }
    try (Connection connection = DriverManager.getConnection("jdbc:basalt://" + addresses[1]);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE VIEW hello (name VARCHAR PRIMARY KEY, f.greeting VARCHAR)");
      try (ResultSet rows = statement.executeQuery("SELECT greeting FROM hello")) {
        while (rows.next()) {
          System.out.println(rows.getString(1));
        }
      }
    }
  }
}
