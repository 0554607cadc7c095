/**
 * The tables and values of SQL, as imports and exports meet them. Start with {@link
 * basalt.transfer.typed.ValueReader}.
 */
@NullMarked
package basalt.transfer.typed;

import org.jspecify.annotations.NullMarked;
