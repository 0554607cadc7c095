/** Filters to and from HBase's messages. Start with {@link basalt.wire.filter.FilterCodec}. */
@NullMarked
package basalt.wire.filter;

import org.jspecify.annotations.NullMarked;
