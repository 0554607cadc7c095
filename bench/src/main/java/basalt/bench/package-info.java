/** The benchmark. {@link basalt.bench.Line} lists what it measures. */
@NullMarked
package basalt.bench;

import org.jspecify.annotations.NullMarked;
