/**
 * The master at work: it carries out the decisions of {@code basalt.master} on the disk and the
 * engine. Start with {@link basalt.server.control.Master}.
 */
@NullMarked
package basalt.server.control;

import org.jspecify.annotations.NullMarked;
