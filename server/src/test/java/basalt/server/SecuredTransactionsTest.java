package basalt.server;

import static basalt.server.SecuredServer.assertDenied;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Selection;
import basalt.api.TableName;
import basalt.api.access.Scope;
import basalt.api.index.EntryPage;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.RowWrites;
import basalt.api.transaction.SnapshotRead;
import basalt.server.index.IndexMessages;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecuredTransactionsTest {
  private static final Bytes ROW = Bytes.of("r");

  @Test
  void aTransactionTakesTheRightsThatItsCallsWould(@TempDir Path folder) throws IOException {
    try (SecuredServer secured = new SecuredServer(folder)) {
      Stream.of("open", "shut")
          .forEach(
              name ->
                  secured.admin.createTable(TableSchema.of(name, FamilySchema.of("f")), List.of()));
      secured.grant("eve", "RW", Scope.of(TableName.of("open")));
      Database eve = secured.connect(secured.loginAs("eve"));
      Mutation.Builder put = Mutation.put(ROW).value("f", "q", ROW);

      assertDenied(() -> eve.transact(in -> in.table("shut").get(ROW)));
      assertDenied(
          () ->
              eve.transact(
                  in -> List.of(in.table("open").write(put), in.table("shut").write(put))));
      assertDenied(
          () ->
              BasaltException.await(
                  eve.table("open").invoke(ROW, CommitRequest.SERVICE, "Resolve", Bytes.EMPTY)));
      assertThat(secured.root.table("open").get(ROW).isEmpty()).isTrue();

      for (String name : List.of("open", "shut")) {
        secured.admin.createIndex(
            TableName.of(name), IndexSchema.on("i", IndexSchema.Column.of("f", "q")).asUnique());
        secured.admin.awaitIndex(TableName.of(name), "i");
      }
      assertThat(
              eve.<Long>transact(in -> in.table("open").scan(IndexScan.of("i")).stream().count()))
          .isZero();
      long hidden =
          IndexDefinition.named(secured.admin.table(TableName.of("shut")).schema(), "i").id();
      long snapshot =
          SnapshotRead.of(eve.begin().viewOf(TableName.of("open"), KeyRange.ALL, Selection.ALL))
              .snapshot();
      Bytes entries = new EntryPage.Request(hidden, KeyRange.ALL, false, 9, snapshot).encode();
      assertDenied(
          () ->
              BasaltException.await(
                  eve.table(IndexDefinition.tableOf(hidden))
                      .invoke(ROW, EntryPage.SERVICE, EntryPage.READ, entries)));
      Bytes keys = new IndexMessages.Keys(hidden, 0, List.of(ROW)).encode();
      assertDenied(
          () ->
              BasaltException.await(
                  eve.table("open").invoke(ROW, EntryPage.SERVICE, IndexMessages.HOLDERS, keys)));
      secured.grant("eve", "W", Scope.GLOBAL);
      assertDenied(() -> eve.table(TableName.COMMITS).write(Mutation.delete(ROW)));

      Selection forged = new SnapshotRead(1L << 53, RowWrites.NONE).addTo(Selection.ALL);
      assertThatThrownBy(() -> eve.table("open").get(new Get(ROW, forged)))
          .hasMessageContaining("No transaction has the snapshot");
      eve.transact(in -> in.table("open").write(put));
      assertThat(secured.root.table("open").get(ROW).isEmpty()).isFalse();
    }
  }
}
