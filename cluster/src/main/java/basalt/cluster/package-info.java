/** A node of a cluster, on ZooKeeper and HDFS. Start with {@link basalt.cluster.ClusterNode}. */
@NullMarked
package basalt.cluster;

import org.jspecify.annotations.NullMarked;
