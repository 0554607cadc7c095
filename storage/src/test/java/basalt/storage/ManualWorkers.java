package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

/** Background work that runs on the test's thread, in an order that a seed picks. */
public final class ManualWorkers implements Workers {
  private final Random random;
  private final List<Runnable> waiting = Collections.synchronizedList(new ArrayList<>());
  private final List<Runnable> ticks = new ArrayList<>();

  public ManualWorkers(long seed) {
    random = new Random(seed);
  }

  @Override
  public Executor log() {
    return waiting::add;
  }

  @Override
  public Executor flushes() {
    return waiting::add;
  }

  @Override
  public Executor compactions() {
    return waiting::add;
  }

  @Override
  public Executor backlogs() {
    return waiting::add;
  }

  @Override
  public void onEveryTick(String job, Runnable task) {
    ticks.add(task);
  }

  /** Runs one waiting task, and returns false if there was none. */
  public boolean runOne() {
    if (waiting.isEmpty()) {
      return false;
    }
    waiting.remove(random.nextInt(waiting.size())).run();
    return true;
  }

  public void runUntil(BooleanSupplier isDone) {
    while (!isDone.getAsBoolean()) {
      assertThat(runOne()).as("work is waiting").isTrue();
    }
  }

  /** Runs until nothing is left to do. */
  public void settle() {
    runUntil(waiting::isEmpty);
  }

  public void tick() {
    List.copyOf(ticks).forEach(Runnable::run);
  }

  @Override
  public void close() {
    ticks.clear();
    settle();
  }
}
