/**
 * Brings the tables of a running Apache Phoenix over, with none of its code. Start with {@link
 * basalt.transfer.phoenix.PhoenixImport}.
 */
@NullMarked
package basalt.transfer.phoenix;

import org.jspecify.annotations.NullMarked;
