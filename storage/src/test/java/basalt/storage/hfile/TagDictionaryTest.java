package basalt.storage.hfile;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.BufferOverflowException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** HfileIT reads the tags that HBase writes. */
class TagDictionaryTest {
  @Test
  void randomBytesGiveTagsOfTheStatedSizeOrAreRefused() {
    Random random = new Random(1);
    int expanded = 0;
    for (int run = 0; run < 20_000; run++) {
      byte[] bytes = new byte[random.nextInt(12)];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) (random.nextInt(4) - 1);
      }
      ByteBuffer in = ByteBuffer.wrap(bytes);
      int size = 1 + random.nextInt(8);
      try {
        ByteBuffer tags =
            new TagDictionary().expand(in, size, () -> ByteBuffer.wrap(new byte[in.get() & 3]));
        assertThat(tags.remaining()).isEqualTo(size);

        expanded++;
      } catch (BufferOverflowException | BufferUnderflowException | IllegalArgumentException e) {
        // The reader reports these as a malformed file.
      }
    }
    assertThat(expanded).isBetween(1, 19_999);
  }
}
