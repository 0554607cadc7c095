package basalt.storage.cell;

import java.util.concurrent.atomic.AtomicInteger;

/** A resource that lives until its last holder releases it. Its creator is the first holder. */
public abstract class Shared {
  private final AtomicInteger holders = new AtomicInteger(1);

  /** Returns false if the resource is already gone. */
  public final boolean tryRetain() {
    for (int count = holders.get(); count > 0; count = holders.get()) {
      if (holders.compareAndSet(count, count + 1)) {
        return true;
      }
    }
    return false;
  }

  public final void retain() {
    if (!tryRetain()) {
      throw new IllegalStateException("Retained after its last release.");
    }
  }

  public final void release() {
    if (holders.decrementAndGet() == 0) {
      dispose();
    }
  }

  protected abstract void dispose();
}
