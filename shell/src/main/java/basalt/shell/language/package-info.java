/**
 * The part of Ruby that shell scripts use. Start with {@link basalt.shell.language.Interpreter}.
 */
@NullMarked
package basalt.shell.language;

import org.jspecify.annotations.NullMarked;
