package basalt.simulation.schedule;

import basalt.simulation.agent.Hooks;
import java.util.ArrayList;
import java.util.List;

/** Stands in for {@code synchronized}: a thread that really waited would keep its turn. */
final class Monitors {
  private record Use(SimulatedThread thread, Object monitor) {}

  // Lists, because they are short and all objects have the same identity hash.
  private final List<Use> held = new ArrayList<>();
  private final List<Use> entering = new ArrayList<>();
  private final List<Use> waiting = new ArrayList<>();

  void enter(SimulatedThread thread, Object monitor) {
    Use use = new Use(thread, monitor);
    while (isHeldByAnother(use)) {
      entering.add(use);
      try {
        thread.await(Hooks.FOREVER);
      } finally {
        remove(entering, thread);
      }
    }
    held.add(use);
  }

  void exitInnermost(SimulatedThread thread) {
    Use left = remove(held, thread);
    if (left != null) {
      wakeEntering(left.monitor());
    }
  }

  void waitOn(SimulatedThread thread, Object monitor, long nanos) {
    List<Use> own = held.stream().filter(use -> use.thread() == thread).toList();
    held.removeIf(use -> use.thread() == thread && use.monitor() == monitor);
    wakeEntering(monitor);
    waiting.add(new Use(thread, monitor));
    try {
      thread.park(nanos);
      enter(thread, monitor);
    } finally {
      remove(waiting, thread);
      held.removeIf(use -> use.thread() == thread);
      held.addAll(own);
    }
  }

  void notifyWaiters(Object monitor) {
    for (Use use : waiting) {
      if (use.monitor() == monitor) {
        use.thread().permit();
      }
    }
  }

  private void wakeEntering(Object monitor) {
    for (Use use : entering) {
      if (use.monitor() == monitor) {
        use.thread().wake();
      }
    }
  }

  private boolean isHeldByAnother(Use wanted) {
    for (Use use : held) {
      if (use.monitor() == wanted.monitor() && use.thread() != wanted.thread()) {
        return true;
      }
    }
    return false;
  }

  /** Removes the thread's last entry. It links no lambda, since linking enters monitors. */
  private static Use remove(List<Use> uses, SimulatedThread thread) {
    for (int i = uses.size() - 1; i >= 0; i--) {
      if (uses.get(i).thread() == thread) {
        return uses.remove(i);
      }
    }
    return null;
  }

  /** Loading a class enters monitors too, so this one must be there before the first. */
  Monitors() {
    isHeldByAnother(new Use(null, this));
  }
}
