/** A Kafka Connect source. Start with {@link basalt.kafka.BasaltSourceConnector}. */
@NullMarked
package basalt.kafka;

import org.jspecify.annotations.NullMarked;
