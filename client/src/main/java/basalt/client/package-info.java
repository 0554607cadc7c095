/** A {@link basalt.api.Database} over any transport. Start with {@link basalt.client.Basalt}. */
@NullMarked
package basalt.client;

import org.jspecify.annotations.NullMarked;
