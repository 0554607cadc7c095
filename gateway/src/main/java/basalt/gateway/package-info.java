/** The HTTP port, and what is served through it. */
@NullMarked
package basalt.gateway;

import org.jspecify.annotations.NullMarked;
