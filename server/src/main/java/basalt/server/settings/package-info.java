/** What an operator can set. {@link basalt.server.settings.Settings} declares it all. */
@NullMarked
package basalt.server.settings;

import org.jspecify.annotations.NullMarked;
