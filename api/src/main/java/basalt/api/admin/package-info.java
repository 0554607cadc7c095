/**
 * Managing namespaces, tables, regions and snapshots. Start with {@link basalt.api.admin.Admin}.
 */
@NullMarked
package basalt.api.admin;

import org.jspecify.annotations.NullMarked;
