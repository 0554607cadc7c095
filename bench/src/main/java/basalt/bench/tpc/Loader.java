package basalt.bench.tpc;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;

/** Creates a suite's tables and fills them, from CSV files that it keeps in a folder. */
public record Loader(Suite suite, Path folder) {

  /** Brings a CSV file with a header into a table that exists. */
  @FunctionalInterface
  public interface CsvImport {
    void run(String table, Path file) throws IOException, InterruptedException, SQLException;
  }

  /** Loads by a connection and an import, such as {@code basalt import csv}. */
  public void load(Connection connection, CsvImport csvImport)
      throws IOException, InterruptedException, SQLException {
    for (GeneratedTable table : suite.tables()) {
      Path file = csv(table);
      long start = System.nanoTime();
      table.create(connection);
      csvImport.run(table.name(), file);
      System.err.printf(
          Locale.ROOT,
          "%-7s loaded %-24s %6.1f s%n",
          connection.getMetaData().getDatabaseProductName(),
          table.name(),
          (System.nanoTime() - start) / 1e9);
    }
  }

  /**
   * Opens the folder's DuckDB, which is loaded the first time. Where the standard leaves a choice,
   * it is set to choose as Basalt does.
   */
  public Connection duckDb() throws IOException, InterruptedException, SQLException {
    Path file = Files.createDirectories(folder).resolve("duck.db");
    if (!Files.exists(file)) {
      Path part = folder.resolve("loading.db");
      try (Connection loading = DriverManager.getConnection("jdbc:duckdb:" + part);
          Statement statement = loading.createStatement()) {
        load(
            loading,
            (table, csv) ->
                statement.execute(
                    "COPY %s FROM '%s' (HEADER, AUTO_DETECT false)"
                        .formatted(table, csv.toString().replace("'", "''"))));
        statement.execute("CHECKPOINT");
      }
      Files.move(part, file);
    }
    Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file);
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET default_null_order = 'nulls_first'");
      statement.execute("SET integer_division = true");
    }
    return connection;
  }

  private Path csv(GeneratedTable table) throws IOException {
    Path file = Files.createDirectories(folder.resolve("csv")).resolve(table.name() + ".csv");
    if (!Files.exists(file)) {
      Path part = Path.of(file + ".part");
      table.writeCsv(part);
      Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
    }
    return file;
  }
}
