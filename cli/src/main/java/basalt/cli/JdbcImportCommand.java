package basalt.cli;

import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.transfer.Counts;
import basalt.transfer.Importer;
import basalt.transfer.JdbcImport;
import basalt.transfer.JdbcSource;
import basalt.transfer.Progress;
import basalt.transfer.typed.Mapping;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code basalt import jdbc}. */
@Command(
    name = "jdbc",
    description = "Imports a table or query of MySQL, MariaDB or another SQL database.")
final class JdbcImportCommand extends RecordImportCommand {
  private static final String PASSWORD_VARIABLE = "BASALT_JDBC_PASSWORD";

  @Parameters(paramLabel = "URL", description = "Such as jdbc:mysql://localhost/blog.")
  String url = "";

  @Option(names = "--user")
  @Nullable String user;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "Has the password on its first line. Or set " + PASSWORD_VARIABLE + ".")
  @Nullable Path passwordFile;

  @Option(
      names = "--driver",
      paramLabel = "JAR",
      description = "A JDBC driver. That of MySQL and MariaDB is built in.")
  @Nullable Path driver;

  @Option(
      names = "--from",
      paramLabel = "SQL_TABLE",
      description =
          "The table to read, as TABLE or SCHEMA.TABLE. By default the one named as --table is.")
  @Nullable String from;

  @Option(names = "--query", paramLabel = "SQL", description = "A query to read instead.")
  @Nullable String query;

  @Option(
      names = "--child",
      paramLabel = "SQL_TABLE[:COLUMN,...]",
      description =
          "A table whose rows become columns of their parent's row. Name the columns that hold the"
              + " parent's key, unless a foreign key does.")
  List<String> children = new ArrayList<>();

  @Override
  Counts run(Progress progress) throws IOException {
    return importFrom(this::read, progress);
  }

  private void read(Mapping mapping, Importer importer) throws IOException {
    if (from != null && query != null) {
      throw ErrorCode.INVALID_ARGUMENT.exception("Give --from or --query, not both.");
    }
    String password =
        passwordFile == null
            ? System.getenv(PASSWORD_VARIABLE)
            : Files.readString(passwordFile).lines().findFirst().orElse("");
    JdbcSource source = new JdbcSource(url, user, password, driver);
    List<JdbcImport.Child> parsed =
        children.stream()
            .map(child -> child.split(":", 2))
            .map(
                parts ->
                    new JdbcImport.Child(
                        parts[0], parts.length == 1 ? List.of() : List.of(parts[1].split(","))))
            .toList();
    try (java.sql.Connection sql = source.connect()) {
      JdbcImport reader = new JdbcImport(sql, mapping, importer);
      if (query == null) {
        reader.readTable(
            from == null ? TableName.of(table.replace("\"", "")).qualifier() : from, parsed);
      } else {
        reader.readQuery(query, parsed);
      }
    } catch (SQLException e) {
      throw source.explain(e);
    }
  }
}
