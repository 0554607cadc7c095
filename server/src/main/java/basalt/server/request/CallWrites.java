package basalt.server.request;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.WriteResult;
import basalt.runtime.WouldBlock;
import basalt.server.data.StoredWrites;
import basalt.server.data.Target;
import basalt.storage.region.Region;
import basalt.wire.request.Request;
import basalt.wire.request.WriteGroup;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A node's {@link WriteGroup}: the writes that have been stored, put off and refused. One thread at
 * a time.
 */
public final class CallWrites implements WriteGroup {
  /**
   * Performs writes that were put off, in order. Each outcome returns once its result may be passed
   * on, or throws.
   */
  public interface Performer {
    List<Supplier<WriteResult>> perform(List<Request.WriteRows> writes);
  }

  /** Writes to one region that are performed together, when the first result is asked for. */
  private final class Run {
    final Bytes region;
    final Performer performer;
    final List<Request.WriteRows> writes = new ArrayList<>();
    List<Supplier<WriteResult>> outcomes = List.of();

    Run(Bytes region, Performer performer) {
      this.region = region;
      this.performer = performer;
    }

    boolean takes(Request.WriteRows write) {
      return outcomes.isEmpty() && region.equals(write.region());
    }

    Supplier<WriteResult> add(Request.WriteRows write) {
      int index = writes.size();
      writes.add(write);
      return () -> resultAt(index);
    }

    WriteResult resultAt(int index) {
      if (outcomes.isEmpty()) {
        try {
          outcomes = performer.perform(writes);
        } catch (BasaltException e) {
          outcomes = Collections.nCopies(writes.size(), failed(e));
        }
      }
      try {
        return outcomes.get(index).get();
      } catch (BasaltException e) {
        noteFailure(region, e);
        throw e;
      }
    }
  }

  private final Supplier<StoredWrites> commits;
  private final StoredWrites stored;
  private @Nullable Map<Bytes, BasaltException> refusing;
  private @Nullable Target lastTarget;
  private @Nullable Run run;
  private @Nullable Runnable listener;

  public CallWrites(Supplier<StoredWrites> commits) {
    this.commits = commits;
    this.stored = commits.get();
  }

  /** Returns the group of a write, which must have come from this node's dispatcher. */
  public static CallWrites of(Request.WriteRows write) {
    return (CallWrites) write.group();
  }

  public static Supplier<WriteResult> failed(BasaltException cause) {
    return () -> {
      throw cause;
    };
  }

  /** Returns a group with a commit of its own. */
  public CallWrites startAnother() {
    return new CallWrites(commits);
  }

  /**
   * Spares each write of a batch the look-up. A region that has gone meanwhile refuses by itself.
   */
  public @Nullable Target knownTarget(Bytes region) {
    return lastTarget != null && lastTarget.name().equals(region) ? lastTarget : null;
  }

  public void remember(@Nullable Target target) {
    lastTarget = target;
  }

  /** Throws what an earlier write to the region failed with, if the client will send that again. */
  public void checkOrder(Bytes region) {
    BasaltException earlier = refusing == null ? null : refusing.get(region);
    if (earlier != null) {
      throw earlier;
    }
  }

  public void noteFailure(Bytes region, BasaltException failure) {
    if (failure.code().isRetriable()) {
      refusing = refusing == null ? new HashMap<>() : refusing;
      refusing.put(region, failure);
    }
  }

  /** Stores a write, or throws {@link WouldBlock}. It does not overtake those that were put off. */
  public Supplier<WriteResult> store(Region region, Request.WriteRows write, boolean mayBlock) {
    if (run != null && run.takes(write)) {
      return run.add(write);
    }
    WriteResult result = stored.write(region, write.write(), write.nonce(), mayBlock);
    return () -> result;
  }

  /** Keeps a write out of this group's commit, and has it performed with its neighbours. */
  public Supplier<WriteResult> putOff(Request.WriteRows write, Performer performer) {
    if (run == null || !run.takes(write)) {
      run = new Run(write.region(), performer);
    }
    return run.add(write);
  }

  public @Nullable Runnable listener() {
    return listener;
  }

  /** Sets the one thing that is run when the group has finished, before its caller is told. */
  public void setListener(Runnable onFinish) {
    listener = onFinish;
  }

  @Override
  public void finish(Consumer<@Nullable BasaltException> callback) {
    Runnable first = listener;
    stored.finish(
        first == null
            ? callback
            : failure -> {
              first.run();
              callback.accept(failure);
            });
  }
}
