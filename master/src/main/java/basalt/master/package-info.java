/**
 * The catalog and the rules for changing it: decisions only, no I/O. Start with {@link
 * basalt.master.Catalog}, then {@link basalt.master.CatalogChange} and {@link
 * basalt.master.Reconciler}.
 */
@NullMarked
package basalt.master;

import org.jspecify.annotations.NullMarked;
