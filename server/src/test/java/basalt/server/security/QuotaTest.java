package basalt.server.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.access.PolicyChange;
import basalt.api.access.Quota;
import basalt.api.access.Scope;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import basalt.server.TestDatabase;
import basalt.wire.security.Login;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class QuotaTest {
  private static final TableName TABLE = TableName.of("t");
  private static final Bytes ROW = Bytes.of("r");

  @TempDir Path folder;

  @Test
  void anAllowanceRefillsEvenlyAndCarriesDebt() {
    AtomicLong now = new AtomicLong();
    Quota quota = new Quota("", Scope.of(TABLE), Quota.Kind.READ_SIZE, 1000, TimeUnit.SECONDS);
    Throttles.Allowance callMemory =
        new Throttles(now::get).of(List.of(quota), "ada", TABLE).get(0);
    now.set(60_000);
    callMemory.admit(false);
    callMemory.charge(false, 1499);
    callMemory.admit(true);
    assertThatThrownBy(() -> callMemory.admit(false))
        .hasMessageEndingWith("read size limit exceeded - wait 500ms");
    now.addAndGet(499);
    assertThatThrownBy(() -> callMemory.admit(false)).hasMessageEndingWith("wait 1ms");
    now.addAndGet(1);
    callMemory.admit(false);
  }

  @ParameterizedTest
  @EnumSource(Quota.Kind.class)
  void eachKindStopsItsRequestsAndNoOthersWithoutAuthenticationToo(Quota.Kind kind)
      throws IOException {
    try (TestDatabase test = new TestDatabase(TestDatabase.Mode.REMOTE, folder);
        Database ada =
            Basalt.connect(new Login(Optional.empty(), "ada", Optional.empty()), test.address())) {
      Table free = test.create(TableSchema.of("t", FamilySchema.of("f")));
      Mutation.Builder put = Mutation.put(ROW).value("f", "q", Bytes.of("x".repeat(100)));
      free.write(put);
      test.create(TableSchema.of("other", FamilySchema.of("f")));
      test.admin
          .access()
          .change(
              new PolicyChange.Limit(
                  new Quota(
                      "ada", Scope.of(TABLE), kind, kind.countsBytes() ? 150 : 2, TimeUnit.DAYS)));

      Table table = ada.table(TABLE);
      for (int i = 0; i < 2; i++) {
        if (kind.counts(true)) {
          table.write(put);
        } else if (i == 0) {
          table.get(ROW);
        } else {
          assertThat(table.scan(Scan.ALL).stream()).hasSize(1);
        }
      }
      Map.<Boolean, Consumer<Table>>of(true, one -> one.write(put), false, one -> one.get(ROW))
          .forEach(
              (isWrite, request) -> {
                if (kind.counts(isWrite)) {
                  assertThatThrownBy(
                          () -> request.accept(table.withTimeout(Duration.ofMillis(150))))
                      .hasMessageContaining("Gave up");
                } else {
                  request.accept(table);
                }
                request.accept(free);
                request.accept(ada.table("other"));
              });

      test.admin.access().change(new PolicyChange.Unlimit("ada", Scope.of(TABLE), Set.of(kind)));
      table.write(put);
      assertThat(table.get(ROW).isEmpty()).isFalse();
    }
  }

  @Test
  void eachPutOfABatchCountsAsARequest() throws IOException {
    try (TestDatabase test = new TestDatabase(TestDatabase.Mode.REMOTE, folder)) {
      Table table = test.create(TableSchema.of("t", FamilySchema.of("f")));
      test.admin
          .access()
          .change(
              new PolicyChange.Limit(
                  new Quota("", Scope.of(TABLE), Quota.Kind.WRITE_NUMBER, 3, TimeUnit.DAYS)));
      assertThatThrownBy(
              () ->
                  TestDatabase.put(
                      table.withTimeout(Duration.ofSeconds(1)),
                      IntStream.range(0, 10).mapToObj(Integer::toString)))
          .hasMessageContaining("Gave up");
      assertThat(table.scan(Scan.ALL).stream()).hasSize(3);
    }
  }

  @Test
  void aThrottledBatchIsSlowedAndKeepsItsOrder() throws IOException {
    try (TestDatabase test = new TestDatabase(TestDatabase.Mode.REMOTE, folder)) {
      Table table = test.create(TableSchema.of("t", FamilySchema.of("f")));
      test.admin
          .access()
          .change(
              new PolicyChange.Limit(
                  new Quota(
                      "",
                      Scope.ofNamespace("default"),
                      Quota.Kind.WRITE_NUMBER,
                      200,
                      TimeUnit.SECONDS)));
      table
          .writeAll(
              IntStream.range(0, 300)
                  .mapToObj(
                      i ->
                          Write.of(Mutation.append(ROW).value("f", "q", Bytes.of(i + ",")).build()))
                  .toList())
          .forEach(BasaltException::await);
      assertThat(table.get(ROW).value("f", "q"))
          .contains(
              Bytes.of(
                  IntStream.range(0, 300).mapToObj(i -> i + ",").collect(Collectors.joining())));
    }
  }
}
