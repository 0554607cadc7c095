/**
 * One node. {@link basalt.server.Node} is a whole database with no network, and {@link
 * basalt.server.Server} puts one on its ports.
 */
@NullMarked
package basalt.server;

import org.jspecify.annotations.NullMarked;
