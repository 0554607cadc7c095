/**
 * Time, randomness, threads and memory, which no other module takes from the JDK. Start with {@link
 * basalt.runtime.NodeRuntime}.
 */
@NullMarked
package basalt.runtime;

import org.jspecify.annotations.NullMarked;
