package basalt.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BytesTest {
  private static final byte[] LETTERS = {0, 1, 127, -128, -1};

  private final Random random = new Random(1);

  @Test
  void slicesCompareAsTheJdkHasItWhateverLiesAroundThem() {
    for (int round = 0; round < 200_000; round++) {
      int leftLength = random.nextInt(27);
      int rightLength = random.nextInt(27);
      int leftOffset = random.nextInt(3);
      int rightOffset = random.nextInt(3);
      byte[] left = anyBytes(leftOffset + leftLength + random.nextInt(10));
      byte[] right = anyBytes(rightOffset + rightLength + random.nextInt(10));
      int shared = random.nextInt(Math.min(leftLength, rightLength) + 1);
      System.arraycopy(left, leftOffset, right, rightOffset, shared);

      int expected =
          Arrays.compareUnsigned(
              left,
              leftOffset,
              leftOffset + leftLength,
              right,
              rightOffset,
              rightOffset + rightLength);
      int order = Bytes.compare(left, leftOffset, leftLength, right, rightOffset, rightLength);

      assertThat(Integer.signum(order)).as("round %d", round).isEqualTo(Integer.signum(expected));
    }
  }

  private byte[] anyBytes(int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = LETTERS[random.nextInt(LETTERS.length)];
    }
    return bytes;
  }
}
