/** Sequences: their stored state, and the blocks of values that a process holds. */
@NullMarked
package basalt.sql.sequence;

import org.jspecify.annotations.NullMarked;
