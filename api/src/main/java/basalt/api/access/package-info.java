/** Who may do what, and how much of it. Start at {@link basalt.api.access.AccessControl}. */
@NullMarked
package basalt.api.access;

import org.jspecify.annotations.NullMarked;
