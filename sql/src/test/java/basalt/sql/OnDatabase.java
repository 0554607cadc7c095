package basalt.sql;

import basalt.api.Database;
import basalt.api.admin.NodeStatus;
import basalt.client.Basalt;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty database. */
abstract class OnDatabase {
  @TempDir Path folder;
  Database database;
  Sql sql;

  @BeforeEach
  void open() {
    database = Basalt.open(folder);
    sql = new Sql(database);
  }

  @AfterEach
  void close() {
    sql.close();
    database.close();
  }

  /** Makes table N of the numbers I from 0, with their remainders M by 7 and a text S for each. */
  void numbers(int count, String options) {
    sql.run("CREATE TABLE n (i BIGINT PRIMARY KEY, m BIGINT, s VARCHAR) " + options);
    sql.session.executeBatch(
        LongStream.range(0, count)
            .mapToObj(
                i ->
                    new Command(
                        "UPSERT INTO n VALUES (?, ?, ?)",
                        List.of(
                            Sql.of(i), Sql.of(i % 7), Parameter.of("text " + i * 7919 % count))))
            .toList(),
        rows -> {});
  }

  /** Returns how many pages of store files have been looked into so far. */
  long pagesRead() {
    NodeStatus node = database.admin().status().get(0);
    return node.figure(NodeStatus.Figure.CACHE_HITS) + node.figure(NodeStatus.Figure.CACHE_MISSES);
  }
}
