/**
 * Reads statements. Calcite parses queries and expressions; the rest of Phoenix's grammar is here.
 * Start with {@link basalt.sql.syntax.StatementParser}.
 */
@NullMarked
package basalt.sql.syntax;

import org.jspecify.annotations.NullMarked;
