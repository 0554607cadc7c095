/** The HTTP and Thrift ports, and who gets through them. Read {@link Gateway} first. */
@NullMarked
package basalt.gateway;

import org.jspecify.annotations.NullMarked;
