package basalt.server;

import static basalt.server.SecuredServer.assertDenied;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Get;
import basalt.api.Mutation;
import basalt.api.Selection;
import basalt.api.TableName;
import basalt.api.access.Scope;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.RowWrites;
import basalt.api.transaction.SnapshotRead;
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
