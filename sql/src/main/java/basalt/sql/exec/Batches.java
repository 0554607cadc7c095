package basalt.sql.exec;

import basalt.sql.vector.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that come many at a time. One thread at a time. */
public interface Batches extends AutoCloseable {
  /** Returns one row or more. Once it has returned null, it is not called again. */
  @Nullable Batch next();

  /** Gives back memory early. Whatever is left goes when the {@link Execution} closes. */
  @Override
  void close();

  /** Returns the rows of a batch of any size, in parts of the usual one. */
  static Batches of(Batch all, Runnable onClose) {
    return new Batches() {
      private int position;

      @Override
      public @Nullable Batch next() {
        int start = position;
        position = Math.min(all.size(), start + Batch.ROWS);
        return start == position ? null : all.slice(start, position);
      }

      @Override
      public void close() {
        onClose.run();
      }
    };
  }

  /** Returns some that have been taken from others, and then the rest of those. */
  static Batches startingWith(List<Batch> taken, Batches rest) {
    Deque<Batch> first = new ArrayDeque<>(taken);
    return new ForwardingBatches(rest) {
      @Override
      public @Nullable Batch next() {
        return first.isEmpty() ? input.next() : first.remove();
      }
    };
  }
}
