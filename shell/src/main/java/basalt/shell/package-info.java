/** HBase's shell without JRuby. Start with {@link basalt.shell.Shell}. */
@NullMarked
package basalt.shell;

import org.jspecify.annotations.NullMarked;
