package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.ErrorCode;
import basalt.sql.value.SqlFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Statements with words dropped, repeated or swapped for others either run or are refused. */
class MangledStatementsTest extends OnDatabase {
  private static final int ROUNDS = Integer.getInteger("rounds", 2500);
  private static final long SEED = Long.getLong("seed", 24);

  private static final List<List<String>> STATEMENTS =
      Stream.of(
              "INSERT INTO n ( i , m , s ) VALUES ( 100 , 1 , 'a' ) , ( 101 , NULL , 'b' )",
              "INSERT INTO n SELECT i + 200 , m , s FROM n WHERE i < 2",
              "INSERT INTO n VALUES ( 1 , 1 ) ON DUPLICATE KEY UPDATE m = m + 1 , s = NULL",
              "UPDATE n SET m = m + 1 , s = CAST ( s AS CHAR ( 9 ) ) WHERE i IN ( 1 , 2 )",
              "UPDATE n AS a SET a . m = ( SELECT MAX ( i ) FROM n WHERE m = a . m ) ORDER BY i"
                  + " DESC LIMIT 2",
              "EXPLAIN UPDATE n a SET m = NEXT VALUE FOR q WHERE s LIKE 't%'",
              "DELETE FROM n WHERE i > 99",
              "SELECT * FROM n WHERE i = 1 ORDER BY m LIMIT 1 FOR UPDATE OF n . m , s NOWAIT",
              "SELECT COUNT ( * ) FROM n UNION SELECT 1 FOR UPDATE SKIP LOCKED",
              "SELECT ARRAY [ i , m ] [ 1 ] , ARRAY_TO_STRING ( s || ARRAY [ s ] , ',' ) FROM n"
                  + " WHERE m = ANY ( ARRAY [ 1 , 2 ] )",
              "SELECT x FROM n a ( x INTEGER ARRAY [ 2 ] , y CHAR ( 2 ) ) TABLESAMPLE ( 50 )",
              "UPSERT INTO n ( i , x DATE ) VALUES ( NEXT 3 VALUES FOR q , NULL )",
              "SELECT PERCENTILE_CONT ( 0.5 ) WITHIN GROUP ( ORDER BY i DESC ) , NTH_VALUE ( s , 2"
                  + " ) WITHIN GROUP ( ORDER BY m ) FROM n",
              "SELECT JSON_VALUE ( '[1]' , '$[0]' ) , B'00000001' FROM n LIMIT 1 OFFSET ( i ) = ( 1"
                  + " )",
              "DECLARE c CURSOR FOR SELECT COUNT ( DISTINCT ( i , s ) ) FROM n WHERE ( i , m ) > ("
                  + " 1 , 2 , 3 )",
              "OPEN c",
              "FETCH NEXT 2 ROWS FROM c",
              "CLOSE c",
              "SHOW CREATE TABLE n",
              "BEGIN WORK",
              "START TRANSACTION ISOLATION LEVEL REPEATABLE READ , READ ONLY",
              "SAVEPOINT a",
              "ROLLBACK TRANSACTION TO SAVEPOINT a",
              "RELEASE SAVEPOINT a",
              "ROLLBACK",
              "COMMIT WORK",
              "CREATE UNIQUE INDEX x ON missing ( m DESC , s ) INCLUDE ( i )")
          .map(statement -> List.of(statement.split(" ")))
          .toList();

  private final Random random = new Random(SEED);

  @Test
  void noneFailsInsideTheEngine() {
    numbers(5, "");
    sql.run("CREATE SEQUENCE q");
    int ran = 0;
    for (int round = 0; round < ROUNDS; round++) {
      String text = mangled();
      try {
        if (sql.session.execute(Command.of(text), Outcome.Expected.EITHER) instanceof Cursor rows) {
          while (rows.next()) {
            rows.get(0);
          }
        }
        ran++;
      } catch (SqlFailure e) {
        assertThat(e.error().isFaultOfStatement() && !e.isFrom(ErrorCode.INVALID_ARGUMENT))
            .as("seed %d: %s: %s", SEED, text, e)
            .isTrue();
      }
    }
    sql.session.rollback();
    assertThat(ran).isGreaterThan(ROUNDS / 20);
  }

  private String mangled() {
    List<String> words = new ArrayList<>(any(STATEMENTS));
    for (int changes = random.nextInt(4); changes > 0 && !words.isEmpty(); changes--) {
      int at = random.nextInt(words.size());
      List<String> donor = any(STATEMENTS);
      switch (random.nextInt(5)) {
        case 0 -> words.remove(at);
        case 1 -> words.add(at, any(donor));
        case 2 -> words.set(at, any(donor));
        case 3 -> words.subList(at, words.size()).clear();
        default -> words.addAll(at + 1, donor.subList(random.nextInt(donor.size()), donor.size()));
      }
    }
    return String.join(" ", words);
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
