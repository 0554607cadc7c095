package basalt.acceptance.differential;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.util.Bytes;

/** Draws keys and values from sets so small that they often collide. */
final class Dice {
  final Random random;

  /** HBase loses family deletes when it seeks from the empty qualifier, so the model decides. */
  final boolean emptyQualifiers;

  private long time = 20;

  Dice(long seed) {
    random = new Random(seed);
    emptyQualifiers = seed % 3 == 2;
  }

  boolean oneIn(int odds) {
    return random.nextInt(odds) == 0;
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  @SafeVarargs
  final <T> T of(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  <T> List<T> several(int most, Supplier<T> one) {
    return Stream.generate(one).limit(1 + below(most)).toList();
  }

  String letter() {
    return of("a", "b", "c", "d");
  }

  byte[] row() {
    return Bytes.toBytesBinary(letter() + letter() + of("", "", "", "\\x00", "\\xFF"));
  }

  byte[] family() {
    return of(Model.HISTORY, Model.HISTORY, Model.RECENT);
  }

  byte[] qualifier() {
    return toBytes(of(emptyQualifiers ? "" : "o", "p", "pq", "q", "qr", "r"));
  }

  byte[] value() {
    return toBytes(of("", "x", "xy", "Y", "z", "long ".repeat(40)));
  }

  CompareOperator operator() {
    return CompareOperator.values()[below(CompareOperator.NO_OP.ordinal())];
  }

  /** Draws from a window that creeps forward, so that puts get ahead of old deletes. */
  long timestamp() {
    time += oneIn(100) ? 1 : 0;
    return time - below(12);
  }
}
