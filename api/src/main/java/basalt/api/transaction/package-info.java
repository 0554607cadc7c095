/** What a transaction's client and the nodes say to each other. */
@NullMarked
package basalt.api.transaction;

import org.jspecify.annotations.NullMarked;
