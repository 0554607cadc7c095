/**
 * The shell's commands, a class to each group. Start with {@link basalt.shell.commands.Commands}.
 */
@NullMarked
package basalt.shell.commands;

import org.jspecify.annotations.NullMarked;
