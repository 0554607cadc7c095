/**
 * HBase's Thrift 1 API. {@link ThriftMethods} lists it, and a {@link ThriftConnection} carries it.
 */
@NullMarked
package basalt.gateway.thrift;

import org.jspecify.annotations.NullMarked;
