package basalt.server.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.Transaction;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.index.IndexSchema;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UniqueIndexTest extends OpenDatabase {
  private static final IndexSchema UNIQUE =
      IndexSchema.on("u", IndexSchema.Column.of("f", "n")).asUnique();

  @Test
  void onlyTheWriteThatRepeatsAValueIsRefused() {
    createIndex(UNIQUE);
    List<CompletableFuture<WriteResult>> results =
        plain.writeAll(
            Stream.of(put("a", "1"), put("b", "1"), put("c", "2"), put("a", "1"))
                .map(one -> Write.of(one.build()))
                .toList());
    assertFails(ErrorCode.DUPLICATE_KEY, () -> BasaltException.await(results.get(1)));
    Stream.of(0, 2, 3).forEach(i -> results.get(i).join());
    assertThat(shown(plain.scan(Scan.ALL))).containsExactly("a=1", "c=2");
    plain.write(Mutation.delete(Bytes.of("a")));
    plain.write(put("z", "1"));
    assertFails(ErrorCode.DUPLICATE_KEY, () -> plain.write(put("c", "1")));
  }

  @Test
  void aTransactionCanSwapValuesButNotRepeatThem() {
    createIndex(UNIQUE);
    plain.write(put("a", "1"));
    plain.write(put("z", "2"));
    commit(put("a", "2"), put("z", "1"));
    assertFails(ErrorCode.DUPLICATE_KEY, () -> commit(put("b", "3"), put("y", "3")));
    assertFails(ErrorCode.DUPLICATE_KEY, () -> commit(put("b", "3"), put("y", "1")));
    assertThat(shown(plain.scan(Scan.ALL))).containsExactly("a=2", "z=1");
  }

  private void commit(Mutation.Builder one, Mutation.Builder other) {
    database.transact(in -> List.of(in.table("t").write(one), in.table("t").write(other)));
  }

  @Test
  void aLargeTransactionIsCheckedAgainstItsOwnBatches() {
    createIndex(UNIQUE);
    Transaction large = database.begin().inKeyOrder(0);
    Stream.of("a", "b", "c").forEach(row -> large.table("t").write(put(row, row)));
    large.table("t").write(put("z", "a"));
    assertFails(ErrorCode.DUPLICATE_KEY, large::commit);
    assertThat(shown(plain.scan(Scan.ALL))).isEmpty();
  }

  @Test
  void ofManyWhoWantAValueAtOnceOneGetsIt() {
    createIndex(UNIQUE);
    for (int value = 0; value < 10; value++) {
      String wanted = "v" + value;
      assertThat(
              Stream.of("a", "b", "y", "z")
                  .map(
                      row ->
                          plain
                              .writeAsync(Write.of(put(row + wanted, wanted).build()))
                              .handle(
                                  (done, failure) ->
                                      failure == null
                                          ? null
                                          : BasaltException.from(failure).code()))
                  .toList()
                  .stream()
                  .map(CompletableFuture::join))
          .containsExactlyInAnyOrder(
              null, ErrorCode.DUPLICATE_KEY, ErrorCode.DUPLICATE_KEY, ErrorCode.DUPLICATE_KEY);
    }
  }

  @Test
  void aBuildNamesARepeatedValue() {
    plain.write(put("a", "same"));
    plain.write(put("z", "same"));
    assertThatThrownBy(() -> createIndex(UNIQUE))
        .hasMessageContainingAll("unique index u", "'same'");
  }
}
