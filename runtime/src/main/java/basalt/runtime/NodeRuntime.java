package basalt.runtime;

/**
 * What the parts of one server, or of one client, share. It holds nothing that needs closing: each
 * part closes the lanes that it made.
 */
public record NodeRuntime(Clock clock, Randomness random, Scheduler scheduler, Memory memory) {
  public static final int CORES = Runtime.getRuntime().availableProcessors();

  public static NodeRuntime system() {
    return of(Clock.SYSTEM, Randomness.SYSTEM);
  }

  public static NodeRuntime of(Clock clock, Randomness random) {
    return new NodeRuntime(clock, random, new Scheduler(), new Memory(Heap.MAX_BYTES, clock));
  }
}
