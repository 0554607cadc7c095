package basalt.api.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.access.PolicyCodec;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.NodeStatusCodec;
import basalt.api.admin.TrafficSample;
import basalt.api.index.IndexDefinition;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The codecs on {@link UntaggedWriter} and {@link UntaggedReader}. */
class TravellingValuesTest {
  private static final int SEEDS = 300;
  private static final Bytes INDEX_OPTION = Bytes.of("INDEX$i");

  /** Its checksum is that of all seeds' bytes, as the clients in use write and expect them. */
  record Codec<T>(
      String name,
      Function<RandomValues, T> make,
      Function<T, Bytes> encode,
      Function<Bytes, T> decode,
      long checksum) {
    T value(int seed) {
      return make.apply(new RandomValues(new Random(seed)));
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static List<Codec<?>> codecs() {
    return List.of(
        new Codec<>(
            "policy",
            RandomValues::policy,
            PolicyCodec::encode,
            PolicyCodec::decodePolicy,
            1623471518L),
        new Codec<>(
            "keys",
            RandomValues::policyWithKeys,
            PolicyCodec::encode,
            PolicyCodec::decodePolicy,
            263680830L),
        new Codec<>(
            "change",
            RandomValues::change,
            PolicyCodec::encode,
            PolicyCodec::decodeChange,
            108774667L),
        new Codec<>(
            "status",
            RandomValues::statuses,
            NodeStatusCodec::encode,
            NodeStatusCodec::decode,
            2670808325L),
        new Codec<>(
            "traffic",
            RandomValues::samples,
            TrafficSample::encode,
            TrafficSample::decode,
            3178002211L),
        new Codec<>(
            "index",
            RandomValues::index,
            TravellingValuesTest::encodeIndex,
            TravellingValuesTest::decodeIndex,
            1468112595L));
  }

  @ParameterizedTest
  @MethodSource("codecs")
  <T> void readsBackWhatItWrote(Codec<T> codec) {
    for (int seed = 0; seed < SEEDS; seed++) {
      T value = codec.value(seed);
      assertThat(codec.decode.apply(codec.encode.apply(value)))
          .as("seed %d", seed)
          .isEqualTo(value);
    }
  }

  @ParameterizedTest
  @MethodSource("codecs")
  <T> void writesTheBytesThatClientsKnow(Codec<T> codec) {
    assertThat(checksumOf(codec)).isEqualTo(codec.checksum);
  }

  @Test
  void laterFieldsOfAStatusFollowAllThatEarlierClientsRead() {
    for (int seed = 0; seed < SEEDS; seed++) {
      RandomValues values = new RandomValues(new Random(seed));
      List<NodeStatus> plain = values.statuses();
      List<NodeStatus> feeding =
          plain.stream()
              .map(
                  node -> {
                    Map<NodeStatus.Figure, Long> figures = new HashMap<>(node.figures());
                    figures.put(NodeStatus.Figure.RECEIVED_ROWS, 7L);
                    return node.with(figures, values.feeds(), values.activity());
                  })
              .toList();
      Bytes encoded = NodeStatusCodec.encode(feeding);
      assertThat(NodeStatusCodec.decode(encoded)).isEqualTo(feeding);
      assertThat(encoded.array()).startsWith(NodeStatusCodec.encode(plain).array());
    }
  }

  @ParameterizedTest
  @MethodSource("codecs")
  <T> void damagedBytesAreReadOrRefusedAsInvalid(Codec<T> codec) {
    int refused = 0;
    for (int seed = 0; seed < 10 * SEEDS; seed++) {
      Bytes damaged = damage(codec.encode.apply(codec.value(seed)), new Random(seed));
      Throwable failure = catchThrowable(() -> codec.decode.apply(damaged));
      if (failure != null) {
        refused++;
        assertThat(failure)
            .as("seed %d", seed)
            .isInstanceOfSatisfying(
                BasaltException.class,
                e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID_ARGUMENT));
      }
    }
    assertThat(refused).isGreaterThan(SEEDS);
  }

  static <T> long checksumOf(Codec<T> codec) {
    CRC32C checksum = new CRC32C();
    for (int seed = 0; seed < SEEDS; seed++) {
      checksum.update(codec.encode.apply(codec.value(seed)).array());
    }
    return checksum.getValue();
  }

  private static Bytes damage(Bytes sound, Random random) {
    int length = random.nextInt(3) == 0 ? random.nextInt(sound.length() + 1) : sound.length();
    byte[] bytes = Arrays.copyOf(sound.array(), length);
    for (int left = random.nextInt(4); left > 0 && length > 0; left--) {
      bytes[random.nextInt(length)] = (byte) random.nextInt();
    }
    return Bytes.wrap(bytes);
  }

  private static Bytes encodeIndex(IndexDefinition index) {
    TableSchema table = IndexDefinition.replaceAll(TableSchema.of("t"), List.of(index));
    return Bytes.wrap(
        Base64.getDecoder().decode(table.options().attributes().get(INDEX_OPTION).array()));
  }

  private static IndexDefinition decodeIndex(Bytes fields) {
    Bytes text = Bytes.wrap(Base64.getEncoder().encode(fields.array()));
    Options options = new Options(new TreeMap<>(Map.of(INDEX_OPTION, text)), new TreeMap<>());
    return IndexDefinition.of(new TableSchema(TableName.of("t"), List.of(), options)).get(0);
  }
}
