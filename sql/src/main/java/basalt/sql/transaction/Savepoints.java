package basalt.sql.transaction;

import basalt.api.Transaction;
import basalt.sql.value.SqlError;
import java.util.ArrayList;
import java.util.List;

/** The savepoints of a transaction, oldest first. A name hides any earlier use of it. */
final class Savepoints {
  private static final int MAX_COUNT = 100_000;

  /** A savepoint, and how many rows the transaction had changed by then. */
  record Named(String name, Transaction.Savepoint point, long rows) {}

  private final List<Named> stack = new ArrayList<>();

  void add(Named savepoint) {
    if (stack.size() == MAX_COUNT) {
      throw SqlError.LIMIT.exception(
          "A transaction may have %d savepoints. Release some.", MAX_COUNT);
    }
    stack.add(savepoint);
  }

  /** Returns one, and forgets those that came after it. */
  Named returnTo(String name) {
    int position = positionOf(name);
    stack.subList(position + 1, stack.size()).clear();
    return stack.get(position);
  }

  /** Forgets one, and those that came after it. */
  void release(String name) {
    releaseFrom(positionOf(name));
  }

  void releaseAll() {
    releaseFrom(0);
  }

  private void releaseFrom(int position) {
    while (stack.size() > position) {
      stack.remove(stack.size() - 1).point().close();
    }
  }

  private int positionOf(String name) {
    for (int position = stack.size() - 1; position >= 0; position--) {
      if (stack.get(position).name().equals(name)) {
        return position;
      }
    }
    throw SqlError.NO_SAVEPOINT.exception("The transaction has no savepoint %s.", name);
  }
}
