/** Code that runs next to the data. Start with {@link basalt.api.extension.Endpoint}. */
@NullMarked
package basalt.api.extension;

import org.jspecify.annotations.NullMarked;
