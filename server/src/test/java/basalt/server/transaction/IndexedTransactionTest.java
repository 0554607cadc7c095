package basalt.server.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.Transaction;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions that read through an index. */
class IndexedTransactionTest extends OpenDatabase {
  private void index(boolean isLocal) {
    IndexSchema index = IndexSchema.on("i", IndexSchema.Column.of("f", "n"));
    createIndex(isLocal ? index.asLocal() : index);
  }

  private static List<String> find(Transaction in, Bytes... values) {
    return shown(
        in.table("t")
            .scan(IndexScan.of("i", values).select(Selection.builder().column("f", "n").build())));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itSeesItsSnapshotUnderItsOwnWrites(boolean isLocal) {
    index(isLocal);
    Random random = new Random(1);
    Map<String, String> present = new TreeMap<>();
    for (int round = 0; round < 20; round++) {
      Transaction open = database.begin();
      Map<String, String> seen = new TreeMap<>(present);
      for (int step = 0; step < 12; step++) {
        boolean isOwn = random.nextInt(3) == 0;
        change(random, isOwn ? open.table("t") : plain, isOwn ? seen : present);
        if (random.nextInt(20) == 0) {
          admin.flush(regions());
          admin.compact(regions().get(0), Optional.empty(), true);
        }
        assertThat(find(open))
            .isEqualTo(
                seen.entrySet().stream()
                    .sorted(Map.Entry.comparingByValue())
                    .map(Object::toString)
                    .toList());
      }
      open.rollback();
    }
  }

  private static void change(Random random, Table table, Map<String, String> model) {
    String row = "" + "abcxyz".charAt(random.nextInt(6));
    if (random.nextInt(4) == 0) {
      model.remove(row);
      table.write(Mutation.delete(Bytes.of(row)));
    } else {
      model.put(row, "v" + random.nextInt(4));
      table.write(put(row, model.get(row)));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyAChangeInTheRangeThatItReadIsAConflict(boolean isLocal) {
    index(isLocal);
    plain.write(put("a", "red"));
    Transaction red = database.begin();
    Transaction blue = database.begin();
    assertThat(find(red, Bytes.of("red"))).containsExactly("a=red");
    assertThat(find(blue, Bytes.of("blue"))).isEmpty();
    red.table("t").write(put("b", "red"));
    blue.table("t").write(put("c", "blue"));
    plain.write(put("z", "blue"));
    red.commit();
    assertFails(ErrorCode.CONFLICT, blue::commit);
  }

  @Test
  void anIndexThatIsYoungerThanItIsAConflict() {
    plain.write(put("a", "red"));
    Transaction open = database.begin();
    plain.write(put("a", "blue"));
    index(false);
    assertFails(ErrorCode.CONFLICT, () -> find(open));
  }
}
