package basalt.wire.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Get;
import basalt.api.Selection;
import basalt.wire.Protos;
import java.util.Random;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import org.junit.jupiter.api.Test;

class GetRequestsTest {
  private final GetRequests requests = new GetRequests();
  private final Random random = new Random(1);

  @Test
  void theUsualLayoutIsReadAsProtobufReadsIt() throws InvalidProtocolBufferException {
    for (int i = 0; i < 500; i++) {
      ByteString message = someRequest();
      assertThat(requests.readUsual(message)).isEqualTo(parsed(message));
    }
  }

  @Test
  void anyOtherIsReadSoTooOrLeftToProtobuf() throws InvalidProtocolBufferException {
    int read = 0;
    for (int i = 0; i < 20_000; i++) {
      byte[] bytes = someRequest().toByteArray();
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(random.nextBoolean() ? 20 : 256);
      ByteString message = ByteString.copyFrom(bytes);
      GetRequests.Request request;
      try {
        request = requests.readUsual(message);
      } catch (BasaltException refusal) {
        assertThatThrownBy(() -> parsed(message)).hasMessage(refusal.getMessage());
        continue;
      }
      if (request != null) {
        assertThat(request).isEqualTo(parsed(message));
        read++;
      }
    }
    assertThat(read).isBetween(1000, 19_000);
  }

  private ByteString someRequest() {
    Selection selection =
        Selection.builder()
            .column("f", "q" + random.nextInt(3))
            .versions(random.nextInt(1, 3))
            .build();
    return ClientProtos.GetRequest.newBuilder()
        .setRegion(Protos.region(Bytes.of("region" + random.nextInt(20))))
        .setGet(
            ReadMessages.encode(new Get(Bytes.of("row" + random.nextInt(2000)), selection))
                .toBuilder()
                .setExistenceOnly(random.nextBoolean()))
        .build()
        .toByteString();
  }

  private static GetRequests.Request parsed(ByteString message)
      throws InvalidProtocolBufferException {
    ClientProtos.GetRequest request = ClientProtos.GetRequest.parseFrom(message);
    return GetRequests.Request.of(Protos.bytes(request.getRegion().getValue()), request.getGet());
  }
}
