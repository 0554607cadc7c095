package basalt.api.replication;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Origin;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What peers and users send is understood or refused, whatever it is. */
class PeerParsersTest {
  private static final int ROUNDS = 20_000;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a,b:2181:/hbase              | a:2181,b:2181     | /hbase
          a:1, b:2,c:3:/x/y            | a:1,b:2,c:3       | /x/y
          a:1,b,c:3:9:/x               | a:1,b:9,c:3       | /x
          hbase+zk://[::1]:2181/hbase  | [::1]:2181        | /hbase
          hbase+rpc://a:16020,b:16021/ | a:16020,b:16021   |
          """)
  void aClusterKeyHasSeveralForms(String key, String addresses, String znode) {
    assertThat(ClusterKey.parse(key))
        .isEqualTo(new ClusterKey(List.of(addresses.split(",")), Optional.ofNullable(znode)));
  }

  @Test
  void anyClusterKeyGivesAddressesWithPortsOrIsRefused() {
    List<String> pieces =
        List.of(
            "hbase+rpc://",
            "hbase+zk://",
            "a",
            ",",
            ":",
            ":2181",
            ":99999",
            ":/",
            "/x",
            "[::1]",
            "[",
            " ",
            "\n",
            "é");
    Random random = new Random(1);
    int taken = 0;
    for (int i = 0; i < ROUNDS; i++) {
      String key =
          random
              .ints(random.nextInt(7), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining());
      try {
        assertThat(ClusterKey.parse(key).addresses())
            .as(key)
            .isNotEmpty()
            .allMatch(address -> address.matches("\\S+:\\d+"));
        taken++;
      } catch (BasaltException e) {
        assertThat(e).hasMessageContaining("Invalid cluster key");
      }
    }
    assertThat(taken).isPositive();
  }

  @Test
  void anOriginSurvivesItsEncodingAndAnyDamageIsTakenOrRefused() {
    Random random = new Random(1);
    for (int i = 0; i < ROUNDS; i++) {
      Origin origin =
          new Origin(
              random.longs(random.nextInt(4)).mapToObj(bits -> new UUID(bits, ~bits)).toList(),
              random.nextLong() >>> 1,
              random.nextLong() >>> 1,
              random.nextBoolean());
      assertThat(Origin.decode(origin.encode())).isEqualTo(origin);
      byte[] damaged = Arrays.copyOf(origin.encode().array(), random.nextInt(1, 70));
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      try {
        assertThat(Origin.decode(Bytes.wrap(damaged)).sizeBytes()).isEqualTo(damaged.length);
      } catch (BasaltException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.INVALID_ARGUMENT);
      }
    }
  }
}
