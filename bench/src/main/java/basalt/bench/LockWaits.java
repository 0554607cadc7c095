package basalt.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** How long a server's threads waited for locks, by a recording of JFR. */
final class LockWaits {
  /** The settings with which a recording holds every wait. */
  static final String SETTINGS = "jdk.JavaMonitorEnter#threshold=0ms jdk.ThreadPark#threshold=0ms";

  private static final int PLACES_SHOWN = 3;

  private LockWaits() {}

  /** Gives the waits as a share of one thread's time, and the places with the longest. */
  static String describe(Path recording, long nanos) throws IOException {
    Map<String, Double> percents =
        RecordingFile.readAllEvents(recording).stream()
            .filter(LockWaits::isWaitForLock)
            .collect(
                Collectors.groupingBy(
                    LockWaits::placeOf,
                    Collectors.summingDouble(
                        wait -> 100.0 * wait.getDuration().toNanos() / nanos)));
    return percents.entrySet().stream()
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .limit(PLACES_SHOWN)
        .map(
            place -> String.format(Locale.ROOT, "; %.1f%% in %s", place.getValue(), place.getKey()))
        .collect(
            Collectors.joining(
                "",
                String.format(
                    Locale.ROOT,
                    "Waits for locks: %.1f%% of one thread's time",
                    percents.values().stream().mapToDouble(Double::doubleValue).sum()),
                ""));
  }

  /** A thread that parks on anything else is waiting for work. */
  private static boolean isWaitForLock(RecordedEvent event) {
    String type = event.getEventType().getName();
    RecordedClass blocker = type.equals("jdk.ThreadPark") ? event.getClass("parkedClass") : null;
    return type.equals("jdk.JavaMonitorEnter")
        || (blocker != null && blocker.getName().contains("Lock$"));
  }

  private static String placeOf(RecordedEvent wait) {
    return Stream.ofNullable(wait.getStackTrace())
        .flatMap(trace -> trace.getFrames().stream())
        .map(frame -> frame.getMethod().getType().getName() + "." + frame.getMethod().getName())
        .filter(method -> !method.startsWith("java.") && !method.startsWith("jdk."))
        .findFirst()
        .orElse("the JDK");
  }
}
