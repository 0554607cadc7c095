package basalt.client;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.Write;
import basalt.api.WriteBuffer;
import basalt.api.WriteResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A {@link WriteBuffer} with one batch in flight, so that writes keep their order. */
final class BufferedWrites implements WriteBuffer {
  private static final int MAX_WRITES = 1000;

  private final RoutedTable table;
  private final Set<WriteBuffer> openBuffers;
  private List<Write> filling = new ArrayList<>();
  private long fillingBytes;
  private List<Write> sent = List.of();
  private List<CompletableFuture<WriteResult>> answers = List.of();
  private List<Failure> failures = List.of();
  private boolean closed;

  BufferedWrites(RoutedTable table, Set<WriteBuffer> openBuffers) {
    this.table = table;
    this.openBuffers = openBuffers;
    openBuffers.add(this);
  }

  @Override
  public synchronized void add(Write write) {
    if (closed || !write.conditions().isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          closed
              ? "The write buffer is closed."
              : "A write buffer takes no conditional write, since nobody would see its outcome.");
    }
    RoutedTable.rowOf(write);
    if (filling.size() >= MAX_WRITES || fillingBytes >= BatchRounds.MAX_ROUND_BYTES) {
      report(sendNext());
    }
    filling.add(write);
    fillingBytes += RoutedTable.sizeOf(write);
  }

  @Override
  public synchronized void flush() {
    List<Failure> failed = sendNext();
    failed.addAll(sendNext());
    report(failed);
  }

  @Override
  public synchronized List<Failure> failures() {
    return failures;
  }

  @Override
  public synchronized void close() {
    closed = true;
    openBuffers.remove(this);
    flush();
  }

  /** Waits for the batch in flight, sends the next, and returns what failed of the former. */
  private List<Failure> sendNext() {
    List<Failure> failed = new ArrayList<>();
    for (int i = 0; i < sent.size(); i++) {
      try {
        BasaltException.await(answers.get(i));
      } catch (BasaltException e) {
        failed.add(new Failure(sent.get(i), e));
      }
    }
    sent = filling;
    answers = table.startWrites(sent);
    filling = new ArrayList<>();
    fillingBytes = 0;
    return failed;
  }

  private void report(List<Failure> failed) {
    if (!failed.isEmpty()) {
      failures = List.copyOf(failed);
      Failure first = failed.get(0);
      throw new BasaltException(
          first.cause().code(),
          String.format(
              Locale.ROOT,
              "%d buffered write(s) to %s failed, the first to row '%s': %s",
              failed.size(),
              table.name(),
              RoutedTable.rowOf(first.write()).brief(),
              first.cause().getMessage()),
          first.cause());
    }
  }
}
