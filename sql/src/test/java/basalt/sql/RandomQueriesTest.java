package basalt.sql;

import java.sql.SQLException;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RandomQueriesTest extends OnDatabase {
  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 6));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void giveTheRowsThatH2Gives(long seed) throws SQLException {
    AgainstH2.compare(database, seed, 200);
  }
}
