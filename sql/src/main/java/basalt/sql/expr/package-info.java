/** Typed expressions, and how they are computed. Start with {@link basalt.sql.expr.Expr}. */
@NullMarked
package basalt.sql.expr;

import org.jspecify.annotations.NullMarked;
