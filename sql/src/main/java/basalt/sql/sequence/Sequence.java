package basalt.sql.sequence;

import basalt.api.Bytes;
import basalt.sql.value.Packer;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import basalt.sql.value.Unpacker;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The stored state of a sequence.
 *
 * @param id changes with its definition, which voids the blocks that were taken before
 * @param next the first value that no block has; out of bounds once all are used
 * @param start unless it was created before that was kept
 */
public record Sequence(
    long id,
    BigInteger next,
    long increment,
    long min,
    long max,
    long cache,
    boolean cycles,
    OptionalLong start) {
  private static final int VERSION_WITHOUT_START = 1;
  private static final int FORMAT_VERSION = 2;

  /** The defaults are Phoenix's. */
  static Sequence of(long id, Map<String, Long> numbers, boolean cycles) {
    long increment = numbers.getOrDefault("INCREMENT", 1L);
    boolean isBounded = numbers.containsKey("MINVALUE") || numbers.containsKey("MAXVALUE");
    long start =
        !isBounded
            ? 1
            : increment > 0
                ? numbers.getOrDefault("MINVALUE", Long.MIN_VALUE)
                : numbers.getOrDefault("MAXVALUE", Long.MAX_VALUE);
    Map<String, Long> withStart = new HashMap<>(numbers);
    withStart.putIfAbsent("START", start);
    return new Sequence(
            0,
            BigInteger.ZERO,
            1,
            Long.MIN_VALUE,
            Long.MAX_VALUE,
            100,
            cycles,
            OptionalLong.empty())
        .altered(id, withStart, Optional.empty());
  }

  Sequence altered(long newId, Map<String, Long> numbers, Optional<Boolean> newCycles) {
    Sequence altered =
        new Sequence(
            newId,
            Optional.ofNullable(numbers.get("START")).map(BigInteger::valueOf).orElse(next),
            numbers.getOrDefault("INCREMENT", increment),
            numbers.getOrDefault("MINVALUE", min),
            numbers.getOrDefault("MAXVALUE", max),
            numbers.getOrDefault("CACHE", cache),
            newCycles.orElse(cycles),
            numbers.containsKey("START") ? OptionalLong.of(numbers.get("START")) : start);
    if (altered.increment == 0) {
      throw Refusal.ZERO_INCREMENT.exception("A sequence needs an INCREMENT that is not 0.");
    }
    if (altered.cache < 0) {
      throw Refusal.BAD_CACHE.exception("A sequence needs a CACHE that is not negative.");
    }
    if (altered.min > altered.max) {
      throw Refusal.MIN_OVER_MAX.exception("A sequence's MINVALUE cannot be above its MAXVALUE.");
    }
    if (numbers.containsKey("START") && !altered.hasNext()) {
      throw Refusal.START_OUT_OF_BOUNDS.exception(
          "A sequence needs a START from MINVALUE to MAXVALUE.");
    }
    return altered;
  }

  public boolean hasNext() {
    return next.compareTo(BigInteger.valueOf(min)) >= 0
        && next.compareTo(BigInteger.valueOf(max)) <= 0;
  }

  /** Returns it at its start again, if it has run out and cycles. */
  Sequence wrapped() {
    return hasNext() || !cycles ? this : at(BigInteger.valueOf(increment > 0 ? min : max));
  }

  /** Returns how many values the next block has, given that there is one. */
  long blockSize(long wanted) {
    BigInteger left =
        BigInteger.valueOf(increment > 0 ? max : min)
            .subtract(next)
            .divide(BigInteger.valueOf(increment))
            .add(BigInteger.ONE);
    return left.min(BigInteger.valueOf(wanted > 1 ? wanted : Math.max(1, cache))).longValue();
  }

  Sequence advanced(long steps) {
    return at(next.add(BigInteger.valueOf(steps).multiply(BigInteger.valueOf(increment))));
  }

  private Sequence at(BigInteger value) {
    return new Sequence(id, value, increment, min, max, cache, cycles, start);
  }

  Bytes pack() {
    Packer out =
        new Packer()
            .count(start.isPresent() ? FORMAT_VERSION : VERSION_WITHOUT_START)
            .number(id)
            .bytes(Bytes.wrap(next.toByteArray()));
    out.number(increment).number(min).number(max).number(cache).flag(cycles);
    start.ifPresent(out::number);
    return out.toBytes();
  }

  static Sequence unpack(Bytes stored) {
    Unpacker in = new Unpacker(stored.array());
    int version = in.count();
    if (version != FORMAT_VERSION && version != VERSION_WITHOUT_START) {
      throw SqlError.STORAGE.exception(
          "A sequence is stored in a form that this version of Basalt does not know.");
    }
    return new Sequence(
        in.number(),
        new BigInteger(in.bytes().array()),
        in.number(),
        in.number(),
        in.number(),
        in.number(),
        in.flag(),
        version == FORMAT_VERSION ? OptionalLong.of(in.number()) : OptionalLong.empty());
  }
}
