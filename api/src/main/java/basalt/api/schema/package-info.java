/**
 * Tables, families and their options, under HBase's names. Start with {@link
 * basalt.api.schema.TableSchema}.
 */
@NullMarked
package basalt.api.schema;

import org.jspecify.annotations.NullMarked;
