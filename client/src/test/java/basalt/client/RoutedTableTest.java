package basalt.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.Write;
import basalt.api.WriteBuffer;
import basalt.api.WriteResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Routing, retries and scans, against servers that move regions and fail. */
@Timeout(60)
class RoutedTableTest {
  private static final List<String> KEYS =
      List.of("a", "b", "c", "d", "m", "n", "o", "x", "y", "z");

  private final ScriptedTransport servers = new ScriptedTransport();
  private final Table table = Basalt.over(servers).table(ScriptedTransport.TABLE);

  @BeforeEach
  void makeRegions() {
    servers.layOut(0, "m", "x");
  }

  @Test
  void eachRegionIsLookedUpOnceAndAgainAfterItHasGone() {
    fill();
    assertThat(servers.lookups).hasValue(3);
    assertThat(table.get(Get.of(Bytes.of("n"))).cells()).hasSize(2);
    assertThat(servers.lookups).hasValue(3);

    servers.layOut(0, "c");
    assertThat(table.get(Get.of(Bytes.of("n"))).cells()).hasSize(2);
    assertThat(table.get(Get.of(Bytes.of("z"))).cells()).hasSize(2);
    assertThat(servers.lookups).hasValue(4);
  }

  @Test
  void anIncrementIsRetriedUnderItsNonceAndTheNextHasAnother() {
    servers.fail("a", 2, ErrorCode.UNAVAILABLE);
    Write increment =
        Write.of(Mutation.increment(Bytes.of("a")).value("f", "q", Bytes.of(1L)).build());
    table.write(increment);
    table.write(increment);
    assertThat(servers.attempts)
        .map(attempt -> attempt.nonce().id())
        .containsExactly(1L, 1L, 1L, 2L);
  }

  @Test
  void aRetriedWriteIsNotOvertakenByALaterOneToItsRow() {
    servers.fail("a", 1, ErrorCode.OVERLOADED);
    table
        .writeAll(List.of(put("a", "old"), put("z", "other"), put("a", "new")))
        .forEach(CompletableFuture::join);
    assertThat(table.get(Get.of(Bytes.of("a"))).value("f", "p")).contains(Bytes.of("new"));
    assertThat(servers.attempts)
        .map(attempt -> RoutedTable.rowOf(attempt.action()).toText())
        .containsExactly("a", "z", "a", "a");
  }

  @Test
  void aFinalFailureIsNotRetriedAndSparesTheRestOfItsBatch() {
    servers.fail("a", 1, ErrorCode.ACCESS_DENIED);
    List<CompletableFuture<WriteResult>> results =
        table.writeAll(List.of(put("a", "1"), put("b", "2")));
    assertThatThrownBy(() -> BasaltException.await(results.get(0)))
        .hasFieldOrPropertyWithValue("code", ErrorCode.ACCESS_DENIED);
    assertThat(results.get(1).join().applied()).isTrue();
    assertThat(servers.attempts).hasSize(2);
  }

  @Test
  void retriesEndAtTheDeadlineWithTheLastCause() {
    servers.fail("a", Integer.MAX_VALUE, ErrorCode.OVERLOADED);
    assertThatThrownBy(() -> table.withTimeout(Duration.ofMillis(100)).get(Get.of(Bytes.of("a"))))
        .hasFieldOrPropertyWithValue("code", ErrorCode.DEADLINE_EXCEEDED)
        .hasMessage("Gave up after 100 ms. As planned.");
  }

  @Test
  void getsThatAReplyHadNoRoomForAreAskedAgain() {
    fill();
    servers.fail("n", 1, ErrorCode.REPLY_FULL);
    assertThat(table.getAll(KEYS.stream().map(key -> Get.of(Bytes.of(key))).toList()))
        .map(row -> row.join().key().toText())
        .isEqualTo(KEYS);
  }

  @Test
  void aBufferReportsWhichWritesFailed() {
    servers.fail("b", 1, ErrorCode.FAMILY_NOT_FOUND);
    try (WriteBuffer buffer = table.buffer()) {
      List.of("a", "b", "c").forEach(row -> buffer.add(put(row, row)));
      assertThatThrownBy(buffer::flush).hasMessageContaining("the first to row 'b'");
      assertThat(buffer.failures()).map(WriteBuffer.Failure::write).containsExactly(put("b", "b"));
    }
    assertThat(servers.rows.keySet()).map(Bytes::toText).containsExactly("a", "c");
  }

  @ParameterizedTest
  @CsvSource({"0,false", "0,true", "4,false", "4,true"})
  void aScanGivesWholeRowsInOrderWhereverItIsInterrupted(int buckets, boolean reversed) {
    servers.layOut(buckets, "m", "x");
    fill();
    List<String> expected = new ArrayList<>(KEYS);
    expected.sort(reversed ? Comparator.reverseOrder() : Comparator.naturalOrder());
    for (String key : KEYS) {
      AtomicInteger cells = new AtomicInteger();
      servers.beforeRow =
          row -> {
            if (row.toText().equals(key) && cells.incrementAndGet() == 2) {
              servers.layOut(buckets, key);
              throw ErrorCode.NOT_SERVING.exception("The region has split.");
            }
          };
      assertThat(keysOf(reversed ? Scan.ALL.reverse() : Scan.ALL))
          .as("split inside %s", key)
          .isEqualTo(expected);
    }
  }

  @Test
  void aScanThatReachesItsLimitClosesItsScanner() {
    fill();
    assertThat(keysOf(Scan.ALL.withLimit(2))).containsExactly("a", "b");
    assertThat(servers.scanners).isEmpty();
  }

  @Test
  void aCallToAllRegionsCoversEachKeyOnceThoughTheyHaveSplit() {
    fill();
    servers.layOut(0, "c", "m", "x");
    assertThat(table.invokeAll(KeyRange.ALL, "any", "any", Bytes.EMPTY).join())
        .map(answer -> answer.response().toText() + "-" + answer.range().end().toText())
        .containsExactly("-c", "c-m", "m-x", "x-");
  }

  private List<String> keysOf(Scan scan) {
    try (RowScanner scanner = table.scan(scan)) {
      List<Row> rows = scanner.stream().toList();
      assertThat(rows).allSatisfy(row -> assertThat(row.cells()).hasSize(2));
      return rows.stream().map(row -> row.key().toText()).toList();
    }
  }

  private void fill() {
    table
        .writeAll(KEYS.stream().map(key -> put(key, key)).toList())
        .forEach(CompletableFuture::join);
  }

  private static Write put(String row, String value) {
    return Write.of(
        Mutation.put(Bytes.of(row))
            .value("f", "p", Bytes.of(value))
            .value("f", "q", Bytes.EMPTY)
            .build());
  }
}
