package basalt.server.data;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Nonce;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.wire.data.DataPlane;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes the writes to some regions out of a request's commit, and performs them by other means, as
 * many together as are queued.
 */
public abstract class BatchingWrites implements DataPlane.Writes {
  private final DataPlane.Writes others;
  private final Map<Bytes, BasaltException> refusing = new HashMap<>();
  private @Nullable Run run;

  private final class Run {
    final Bytes region;
    final List<Write> writes = new ArrayList<>();
    final List<Nonce> nonces = new ArrayList<>();
    List<Supplier<WriteResult>> outcomes = List.of();

    Run(Bytes region) {
      this.region = region;
    }

    WriteResult resultAt(int index) {
      if (outcomes.isEmpty()) {
        try {
          outcomes = perform(region, writes, nonces);
        } catch (BasaltException e) {
          outcomes = Collections.nCopies(writes.size(), failed(e));
        }
      }
      try {
        return outcomes.get(index).get();
      } catch (BasaltException e) {
        if (e.code().isRetriable()) {
          refusing.put(region, e);
        }
        throw e;
      }
    }
  }

  protected BatchingWrites(DataPlane.Writes others) {
    this.others = others;
  }

  protected abstract boolean takes(Bytes region);

  /** Performs writes in order. Each outcome returns once its result may be passed on, or throws. */
  protected abstract List<Supplier<WriteResult>> perform(
      Bytes region, List<Write> writes, List<Nonce> nonces);

  private boolean isRefusing(Bytes region) {
    return !refusing.isEmpty() && refusing.containsKey(region);
  }

  protected static Supplier<WriteResult> failed(BasaltException cause) {
    return () -> {
      throw cause;
    };
  }

  @Override
  public final @Nullable WriteResult write(
      Bytes region, Write write, Nonce nonce, boolean mayBlock) {
    if (!isRefusing(region) && !takes(region)) {
      return others.write(region, write, nonce, mayBlock);
    }
    return mayBlock ? queue(region, write, nonce).get() : null;
  }

  @Override
  public final Supplier<WriteResult> queue(Bytes region, Write write, Nonce nonce) {
    if (isRefusing(region)) {
      return failed(requireNonNull(refusing.get(region)));
    }
    if (!takes(region)) {
      return others.queue(region, write, nonce);
    }
    Run current =
        run != null && run.outcomes.isEmpty() && run.region.equals(region) ? run : new Run(region);
    run = current;
    int index = current.writes.size();
    current.writes.add(write);
    current.nonces.add(nonce);
    return () -> current.resultAt(index);
  }

  @Override
  public final void finish(Consumer<@Nullable BasaltException> callback) {
    others.finish(callback);
  }
}
