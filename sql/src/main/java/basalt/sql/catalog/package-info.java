/**
 * What SQL knows of tables, views and sequences. Start with {@link basalt.sql.catalog.SqlCatalog}.
 */
@NullMarked
package basalt.sql.catalog;

import org.jspecify.annotations.NullMarked;
