package basalt.server.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.RowScanner;
import basalt.api.Table;
import basalt.api.admin.Admin;
import basalt.api.admin.RegionLocation;
import basalt.api.index.IndexSchema;
import basalt.api.schema.ChangeStream;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A database for each test, with a table {@code t} of the family {@code f} in two regions. */
abstract class OpenDatabase {
  @TempDir Path folder;
  Database database;
  Admin admin;
  Table plain;

  @BeforeEach
  void open() {
    reopen();
    admin.createTable(
        TableSchema.of("t", FamilySchema.of("f")).with(ChangeStream.RETENTION, "999"),
        List.of(Bytes.of("m")));
  }

  void reopen() {
    if (database != null) {
      database.close();
    }
    database = Basalt.open(folder);
    admin = database.admin();
    plain = database.table("t");
  }

  @AfterEach
  void close() {
    database.close();
  }

  static Mutation.Builder put(String row, String value) {
    return Mutation.put(Bytes.of(row)).value("f", "n", Bytes.of(value));
  }

  /** Returns each row as {@code key=value}. */
  static List<String> shown(RowScanner rows) {
    return rows.stream()
        .map(row -> row.key().toText() + "=" + row.cells().get(0).value().toText())
        .toList();
  }

  static void assertFails(ErrorCode code, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            BasaltException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
  }

  List<RegionInfo> regions() {
    return admin.regions(plain.name()).stream().map(RegionLocation::region).toList();
  }

  void createIndex(IndexSchema index) {
    admin.createIndex(plain.name(), index);
    admin.awaitIndex(plain.name(), index.name());
  }
}
