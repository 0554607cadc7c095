package basalt.sql.spill;

import basalt.runtime.Budget;
import basalt.runtime.Heap;
import basalt.runtime.Memory;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;

/** The memory that all statements of one node, or of one program, share. Safe for many threads. */
public final class StatementMemory {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private final Budget operators;
  private final PageMemory pages;
  private final LongAdder spilledBytes = new LongAdder();

  public StatementMemory(Memory memory) {
    this(memory.forCallers(Heap.MAX_BYTES / 8), memory.forCallers(Heap.MAX_BYTES / 16));
  }

  /**
   * Takes the budgets of what can spill, of which one statement may have half, and of what cannot.
   */
  public StatementMemory(Budget operators, Budget pages) {
    this.operators = operators;
    this.pages = new PageMemory(pages, PATIENCE);
  }

  public PageMemory pages() {
    return pages;
  }

  /** Returns how much statements have written to their temporary files. */
  public long spilledBytes() {
    return spilledBytes.sum();
  }

  public long usedBytes() {
    return operators.usedBytes();
  }

  /** Counts memory that is in use already, and returns whether a statement may keep so much. */
  boolean take(long bytes, long statementBytes) {
    operators.add(bytes);
    return statementBytes <= operators.limitBytes() / 2 && !operators.isExceeded();
  }

  void countSpill(int bytes) {
    spilledBytes.add(bytes);
  }
}
