package basalt.storage.io;

/** The wall clock. It may jump in either direction. */
@FunctionalInterface
public interface Clock {
  Clock SYSTEM = System::currentTimeMillis;

  long millis();
}
