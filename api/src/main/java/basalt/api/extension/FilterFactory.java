package basalt.api.extension;

import basalt.api.Bytes;
import basalt.api.filter.CustomFilter;
import basalt.api.filter.Filter;

/** Makes the filter that a get or scan names with a {@link CustomFilter}. */
public interface FilterFactory extends Coprocessor {
  /** Returns the name that reads use. A stock client sends the name of its own filter's class. */
  String name();

  /** Takes the read's argument; from a stock client, what its filter's {@code toByteArray} gave. */
  Filter create(Bytes argument);
}
