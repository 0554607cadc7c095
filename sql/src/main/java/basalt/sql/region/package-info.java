/**
 * The part of a query that runs inside regions, and both ends of its calls. Start with {@link
 * basalt.sql.region.Fragment}.
 */
@NullMarked
package basalt.sql.region;

import org.jspecify.annotations.NullMarked;
