/** The SQL prompt, and its forms of output. */
@NullMarked
package basalt.shell.sql;

import org.jspecify.annotations.NullMarked;
