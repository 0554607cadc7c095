/**
 * Gets, mutations, batches, scans and endpoints. Start with {@link basalt.wire.data.ClientService}.
 */
@NullMarked
package basalt.wire.data;

import org.jspecify.annotations.NullMarked;
