package basalt.client.index;

import basalt.api.Row;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The rows of pages, of which an empty one is the last. */
public final class PageIterator implements Iterator<Row> {
  private final Supplier<List<Row>> pages;
  private final BooleanSupplier isClosed;
  private Iterator<Row> page = Collections.emptyIterator();

  public PageIterator(Supplier<List<Row>> pages, BooleanSupplier isClosed) {
    this.pages = pages;
    this.isClosed = isClosed;
  }

  @Override
  public boolean hasNext() {
    if (!isClosed.getAsBoolean() && !page.hasNext()) {
      page = pages.get().iterator();
    }
    return !isClosed.getAsBoolean() && page.hasNext();
  }

  @Override
  public Row next() {
    if (!page.hasNext() && !hasNext()) {
      throw new NoSuchElementException();
    }
    return page.next();
  }
}
