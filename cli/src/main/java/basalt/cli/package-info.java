/** The {@code basalt} command. Start with {@link basalt.cli.Main}. */
@NullMarked
package basalt.cli;

import org.jspecify.annotations.NullMarked;
