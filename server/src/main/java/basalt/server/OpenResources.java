package basalt.server;

import basalt.api.BasaltException;
import basalt.runtime.Scheduler;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Things that were opened in order, and are closed in reverse: all of them, whatever fails. */
final class OpenResources implements Closeable {
  private final Deque<AutoCloseable> open = new ArrayDeque<>();

  /** Opens something that is made of several resources. */
  interface Opener<T> {
    T open(OpenResources opened) throws IOException;
  }

  /** Runs the opener, and if it fails closes what it had opened. */
  static <T> T opening(Opener<T> opener) throws IOException {
    OpenResources opened = new OpenResources();
    try {
      return opener.open(opened);
    } catch (IOException | RuntimeException failure) {
      try {
        opened.close();
      } catch (BasaltException alsoFailed) {
        failure.addSuppressed(alsoFailed);
      }
      throw failure;
    }
  }

  synchronized <T extends AutoCloseable> T add(T resource) {
    open.push(resource);
    return resource;
  }

  /** Has everything closed if the node's vital work dies. */
  void closeOnFailure(Scheduler scheduler) {
    scheduler.onFailure(cause -> scheduler.startWhenThereIsMemory("stop", this::close));
  }

  @Override
  public synchronized void close() {
    BasaltException firstFailure = null;
    while (!open.isEmpty()) {
      try {
        open.getFirst().close();
      } catch (Exception e) {
        if (firstFailure == null) {
          firstFailure = BasaltException.from(e);
        } else {
          firstFailure.addSuppressed(e);
        }
      }
      // Not after an Error, so that another call goes on with this one and keeps the order.
      open.pop();
    }
    if (firstFailure != null) {
      throw firstFailure;
    }
  }
}
