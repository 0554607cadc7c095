/**
 * Gives the names in a parsed query their meaning and its expressions their types, by Phoenix's
 * rules, and so makes relational algebra of it.
 */
@NullMarked
package basalt.sql.bind;

import org.jspecify.annotations.NullMarked;
