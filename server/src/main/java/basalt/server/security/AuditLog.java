package basalt.server.security;

import basalt.runtime.Clock;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logins, denials and admin actions, as lines of JSON in a private local file. A full file is
 * renamed to {@code NAME.1}, and so on to {@code NAME.9}. Safe for many threads.
 */
public final class AuditLog implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(AuditLog.class);
  private static final long MAX_FILE_BYTES = 64 << 20;
  private static final int OLD_FILES = 9;
  private static final int MAX_TEXT_LENGTH = 1000;

  /** With the interval, this bounds how fast a flood of denials can push other lines out. */
  private static final int MAX_WAITING = 256;

  private static final Duration WRITE_INTERVAL = Duration.ofMillis(250);

  enum Outcome {
    DONE,
    FAILED,
    DENIED
  }

  private final Path file;
  private final long maxFileBytes;
  private final BlockingQueue<String> waiting = new ArrayBlockingQueue<>(MAX_WAITING);
  private final AtomicLong leftOut = new AtomicLong();
  private final Clock clock;
  private final Lane writer;

  AuditLog(NodeRuntime runtime, Path file, long maxFileBytes) throws IOException {
    this.clock = runtime.clock();
    this.file = file;
    this.maxFileBytes = maxFileBytes;
    try {
      PrivateFiles.append(file, "");
    } catch (IOException e) {
      throw new IOException("Cannot write the audit log: " + e, e);
    }
    writer = runtime.scheduler().lane("audit", 1);
    writer.every(WRITE_INTERVAL, () -> write(""));
  }

  public static AuditLog open(NodeRuntime runtime, Path file) throws IOException {
    return new AuditLog(runtime, file, MAX_FILE_BYTES);
  }

  /** Returns once the line is on the disk. */
  void note(String user, String action, Outcome outcome, String detail) {
    write(line(user, action, outcome, detail));
  }

  /** Never blocks. If too many lines wait, it only counts this one. */
  void noteSoon(String user, String action, Outcome outcome, String detail) {
    if (waiting.remainingCapacity() == 0 || !waiting.offer(line(user, action, outcome, detail))) {
      leftOut.incrementAndGet();
    }
  }

  private synchronized void write(String last) {
    List<String> lines = new ArrayList<>();
    waiting.drainTo(lines);
    long count = leftOut.getAndSet(0);
    if (count > 0) {
      lines.add(line("", "keep up", Outcome.FAILED, count + " denials and logins were left out."));
    }
    String text = String.join("", lines) + last;
    try {
      if (!text.isEmpty() && PrivateFiles.append(file, text) >= maxFileBytes) {
        for (int age = OLD_FILES; age > 0; age--) {
          if (Files.exists(aged(age - 1))) {
            Files.move(aged(age - 1), aged(age), StandardCopyOption.REPLACE_EXISTING);
          }
        }
      }
    } catch (IOException e) {
      // A full disk must not stop the admin who comes to drop a table.
      LOG.error("Cannot write to the audit log ({}): {}", e.toString(), text.strip());
    }
  }

  private Path aged(int age) {
    return age == 0 ? file : file.resolveSibling(file.getFileName() + "." + age);
  }

  private String line(String user, String action, Outcome outcome, String detail) {
    return "{\"time\":\""
        + Instant.ofEpochMilli(clock.millis())
        + "\",\"user\":"
        + quote(user)
        + ",\"action\":"
        + quote(action)
        + ",\"outcome\":\""
        + outcome.name().toLowerCase(Locale.ROOT)
        + "\",\"detail\":"
        + quote(detail)
        + "}\n";
  }

  private static String quote(String text) {
    return text.chars()
        .limit(MAX_TEXT_LENGTH)
        .mapToObj(
            c ->
                c < ' ' || c > '~' || c == '"' || c == '\\'
                    ? "\\u%04x".formatted(c)
                    : Character.toString(c))
        .collect(Collectors.joining("", "\"", "\""));
  }

  @Override
  public void close() {
    writer.close();
    write("");
  }
}
