/**
 * The JDBC driver. Avatica supplies the bulk of JDBC's interfaces, and Basalt's own messages carry
 * the calls.
 */
@NullMarked
package basalt.jdbc;

import org.jspecify.annotations.NullMarked;
