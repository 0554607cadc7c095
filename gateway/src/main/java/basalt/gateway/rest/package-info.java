/** HBase's REST API, as JSON and raw bytes. {@link RestRoutes} lists it. */
@NullMarked
package basalt.gateway.rest;

import org.jspecify.annotations.NullMarked;
