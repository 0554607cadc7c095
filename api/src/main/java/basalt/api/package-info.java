/**
 * Basalt's data model. Start with {@link basalt.api.Cell}, then {@link basalt.api.Mutation} and
 * {@link basalt.api.Scan}.
 */
@NullMarked
package basalt.api;

import org.jspecify.annotations.NullMarked;
