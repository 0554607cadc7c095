package basalt.server.security;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Nonce;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.wire.data.DataPlane;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes that must pass a test first. One that is told to retry holds back those behind it. */
abstract class VettedWrites implements DataPlane.Writes {
  private final DataPlane.Writes next;
  private final Map<Bytes, BasaltException> refusing = new HashMap<>();

  VettedWrites(DataPlane.Writes next) {
    this.next = next;
  }

  /** Throws to refuse the write, or returns false if finding out would block. */
  abstract boolean vet(Bytes region, Write write, boolean mayBlock);

  /** Hears of a write that has been passed on, and will not be tried here again. */
  void passed(Bytes region, Write write) {}

  private boolean admits(Bytes region, Write write, boolean mayBlock) {
    BasaltException earlier = refusing.isEmpty() ? null : refusing.get(region);
    if (earlier != null) {
      throw earlier;
    }
    try {
      return vet(region, write, mayBlock);
    } catch (BasaltException e) {
      if (e.code().isRetriable()) {
        refusing.put(region, e);
      }
      throw e;
    }
  }

  @Override
  public final @Nullable WriteResult write(
      Bytes region, Write write, Nonce nonce, boolean mayBlock) {
    WriteResult result =
        admits(region, write, mayBlock) ? next.write(region, write, nonce, mayBlock) : null;
    if (result != null) {
      passed(region, write);
    }
    return result;
  }

  @Override
  public final Supplier<WriteResult> queue(Bytes region, Write write, Nonce nonce) {
    try {
      admits(region, write, true);
    } catch (BasaltException refusal) {
      return () -> {
        throw refusal;
      };
    }
    passed(region, write);
    return next.queue(region, write, nonce);
  }

  @Override
  public final void finish(Consumer<@Nullable BasaltException> callback) {
    next.finish(callback);
  }
}
