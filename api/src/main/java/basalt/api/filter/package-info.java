/** Filters, which run beside the data. Start with {@link basalt.api.filter.Filter}. */
@NullMarked
package basalt.api.filter;

import org.jspecify.annotations.NullMarked;
