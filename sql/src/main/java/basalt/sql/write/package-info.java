/**
 * INSERT, UPSERT, UPDATE and DELETE. A statement works out and checks all its rows, and a commit
 * writes them.
 */
@NullMarked
package basalt.sql.write;

import org.jspecify.annotations.NullMarked;
