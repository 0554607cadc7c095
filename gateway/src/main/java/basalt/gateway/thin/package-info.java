/**
 * Phoenix's Query Server, which thin drivers reach in Avatica's protocol. Each of their connections
 * is one of Basalt's JDBC driver, in this process. Read {@link ThinCalls} first.
 */
@NullMarked
package basalt.gateway.thin;

import org.jspecify.annotations.NullMarked;
