package basalt.api.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Durability;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.TableName;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CommitRequestTest {
  @Test
  void itReadsBackAndDamagedBytesAreTakenOrRefused() {
    Bytes row = Bytes.of("row");
    RowWrites writes =
        new RowWrites(
            Stream.of(
                    Mutation.delete(row).column("f", "q"),
                    Mutation.put(row).at(7).value("f", "q", row).ttl(Duration.ofDays(1)))
                .map(one -> one.durability(Durability.SYNC_WAL).build())
                .toList());
    CommitRequest request =
        new CommitRequest(
            -3,
            4,
            5,
            List.of(
                new CommitRequest.Part(
                    TableName.of("n:t"),
                    List.of(KeyRange.ofRow(row), KeyRange.ALL),
                    new ReadColumns(Map.of(row, Set.of(row))),
                    List.of(new CommitRequest.IndexRead(8, true, KeyRange.prefix(row))),
                    writes,
                    2,
                    true)));
    assertThat(CommitRequest.decode(request.encode())).isEqualTo(request);
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      byte[] whole = request.encode().array();
      byte[] damaged =
          Arrays.copyOf(
              whole, random.nextInt(4) == 0 ? random.nextInt(1, whole.length) : whole.length);
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      try {
        assertThat(CommitRequest.decode(Bytes.wrap(damaged)).parts()).isNotEmpty();
      } catch (BasaltException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.INVALID_ARGUMENT);
      }
    }
  }
}
