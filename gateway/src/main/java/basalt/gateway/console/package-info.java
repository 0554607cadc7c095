/** The web console, the metrics and the health checks. {@link ConsoleRoutes} lists them. */
@NullMarked
package basalt.gateway.console;

import org.jspecify.annotations.NullMarked;
