/**
 * The catalog on the disk ({@link basalt.server.catalog.CatalogStore}) and as clients see it
 * ({@link basalt.server.catalog.MetaTable}).
 */
@NullMarked
package basalt.server.catalog;

import org.jspecify.annotations.NullMarked;
