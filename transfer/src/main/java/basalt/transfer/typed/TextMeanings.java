package basalt.transfer.typed;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What a text means under each of two conventions: a decimal point or a comma, or the day before
 * the month or after it. Under one that it does not follow, it means null.
 */
record TextMeanings<T>(@Nullable T first, @Nullable T second) {
  static <T> TextMeanings<T> both(T value) {
    return new TextMeanings<>(value, value);
  }

  boolean isAmbiguous() {
    return first != null && second != null && !first.equals(second);
  }

  /** Returns the meaning of one that is not ambiguous. */
  T only() {
    return requireNonNull(first == null ? second : first);
  }
}
