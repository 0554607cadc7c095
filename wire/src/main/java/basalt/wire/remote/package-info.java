/** The transport that joins the data calls and the admin calls, over the network. */
@NullMarked
package basalt.wire.remote;

import org.jspecify.annotations.NullMarked;
