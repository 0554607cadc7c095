/**
 * Turns relational algebra into operators. Calcite moves filters and merges projections; the order
 * of joins and the way into each table are chosen here.
 */
@NullMarked
package basalt.sql.plan;

import org.jspecify.annotations.NullMarked;
