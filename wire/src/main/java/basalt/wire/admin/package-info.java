/**
 * Discovery, the rows of {@code hbase:meta}, and HBase's admin services over {@link
 * basalt.api.admin.Admin}. Start with {@link basalt.wire.admin.AdminServices}.
 */
@NullMarked
package basalt.wire.admin;

import org.jspecify.annotations.NullMarked;
