/** The messages between the JDBC driver and a session, and the session's side of them. */
@NullMarked
package basalt.sql.protocol;

import org.jspecify.annotations.NullMarked;
