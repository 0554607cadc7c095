package basalt.runtime;

import java.security.SecureRandom;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;

/** The only way to random numbers, other than those of secrets. Safe for many threads. */
public interface Randomness extends RandomGenerator {
  Randomness SYSTEM =
      new Randomness() {
        @Override
        public long nextLong() {
          return ThreadLocalRandom.current().nextLong();
        }

        @Override
        public long uniqueLong() {
          return new SecureRandom().nextLong();
        }
      };

  /** Returns numbers that the seed decides, given the order of the calls. */
  static Randomness seeded(long seed) {
    return new Random(seed)::nextLong;
  }

  /** Returns the fractions that the JDK's generator gives for this seed. */
  static DoubleSupplier seededFractions(long seed) {
    return new Random(seed)::nextDouble;
  }

  /** Returns a number that another process will not draw too. It is slow. */
  default long uniqueLong() {
    return nextLong();
  }

  /** Returns a name that nothing else has, in the form of a UUID. */
  default String uniqueName() {
    return new UUID(uniqueLong(), uniqueLong()).toString();
  }
}
