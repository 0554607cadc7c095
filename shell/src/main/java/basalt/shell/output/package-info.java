/** How results are shown. Start with {@link basalt.shell.output.Printer}. */
@NullMarked
package basalt.shell.output;

import org.jspecify.annotations.NullMarked;
