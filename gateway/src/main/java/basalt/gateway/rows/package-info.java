/** What REST, Thrift and the console share: columns as text, scans, and the memory for both. */
@NullMarked
package basalt.gateway.rows;

import org.jspecify.annotations.NullMarked;
