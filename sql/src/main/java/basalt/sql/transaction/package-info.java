/**
 * What a session has done since its last commit. Start with {@link
 * basalt.sql.transaction.OpenTransaction}.
 */
@NullMarked
package basalt.sql.transaction;

import org.jspecify.annotations.NullMarked;
